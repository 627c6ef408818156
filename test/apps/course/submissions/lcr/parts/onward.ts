export const onward = (seen: number | null, uid: number) => (seen !== null && seen > uid ? seen : null);
