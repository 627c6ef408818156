exports.beats = (seen, uid) => seen !== null && seen > uid;
