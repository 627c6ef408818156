// The process that grading.js times.
import { gradeClass } from "../dist/apps/course/marking/grade-class.js";
import { loadAssignment } from "../dist/platform/load-assignment.js";
import { readSources } from "../dist/platform/sandbox/read-sources.js";

const rows = JSON.parse(process.argv[2]);
let right = 0;
for (const name of new Set(rows.map(([assignment]) => assignment))) {
  const own = rows.filter(([assignment]) => assignment === name);
  const submissions = own.map(([, file], i) => ({ id: String(i), sources: readSources(file) }));
  const grades = await gradeClass(await loadAssignment(name), submissions);
  for (const [i, [, file, status]] of own.entries()) {
    if (grades[i].status === status) right++;
    else console.log(`${file}: ${grades[i].status} with ${grades[i].score}. ${grades[i].message}`);
  }
}
console.log(`${right} as expected`);
