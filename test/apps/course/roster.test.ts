import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { namesOf } from "../../../src/apps/course/intake/names.ts";
import { readRoster } from "../../../src/apps/course/roster/roster.ts";
import { fillRoster } from "../../../src/apps/course/roster/upload.ts";
import { folderWith } from "../../support/cli.ts";

function read(content, column?, groups?) {
  const folder = folderWith({ "r.csv": content, "g.csv": groups ?? "" });
  return readRoster(join(folder, "r.csv"), column, groups && join(folder, "g.csv"));
}

/** `grades` has a score out of 100, or a grade's fields, under each name in the class's download. */
function fill(content, grades, column?, groups?) {
  const entries = Object.keys(grades).map((path) => {
    const [{ name, account }] = namesOf([path]);
    const { students, ...fields } = typeof grades[path] === "number" ? { score: grades[path] } : grades[path];
    return {
      name,
      account,
      students,
      grade: { id: name, status: "failed", maxScore: 100, properties: [], ...fields },
    };
  });
  const { text, upload } = fillRoster(read(content, column, groups), entries);
  return { ...upload, text, lines: text.trimEnd().split("\r\n") };
}

const CANVAS = [
  "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Ring (8),Current Score",
  ",,,,,,Manual Posting,",
  "    Points Possible,,,,,10.00,100.00,(read only)",
  '"01, Étudiant",101,0071,student-01,A,7.50,,75.00',
  '"02, Student",102,0072,student-02,A,9.00,55.00,90.00',
  '"03, Student",103,0073,student-03,A,,,',
].join("\n");

describe("Canvas", () => {
  const ringOf = ({ lines }) => lines.slice(3).map((line) => line.split(",").at(-2));
  const grades = { étudiant01_101_9001_lcr: 87.5, student02_LATE_102_9002_lcr: 0, c_999_9003_lcr: 100 };

  test("gets its own export back, and those who are missing on either side are named", () => {
    const { lines, unmatched, missing, notes } = fill(CANVAS, grades, "ring");
    expect(lines).toEqual(CANVAS.replace("7.50,,", "7.50,87.5,").replace("55.00", "0").split("\n"));
    expect([unmatched, missing]).toEqual([["c_999"], ["03, Student (103)"]]);
    expect(notes).toEqual(["In the roster, 02, Student (102) had 55, and now has 0."]);
  });

  const european = CANVAS.replace(/,(?! )/g, ";")
    .replace(/(\d)\.(\d)/g, "$1,$2")
    .replaceAll('"', "");
  test.each([
    ["semicolons and decimal commas", european],
    ["Windows-1252", Buffer.from(CANVAS.replaceAll("\n", "\r\n"), "latin1")],
    ["tabs and UTF-16", Buffer.from(`\ufeff${CANVAS.replace(/,(?! )/g, "\t")}`, "utf16le")],
    ["a title, empty rows and a spare column", `sep=,\nGrades\n\n${CANVAS.replace(/$/gm, ",")}\n,,,,\n`],
    ["short rows", CANVAS.replace(/,+$/gm, "")],
  ])("saved with %s gives the same upload", (_, content) => {
    const { text } = fill(content, grades, "Ring (8)");
    expect(
      text
        .replace("\ufeff", "")
        .replace(/(\d),00(?=")/g, "$1.00")
        .replace(/"(\d+\.00)"/g, "$1"),
    ).toBe(fill(CANVAS, grades, "Ring").text);
  });

  test("keeps the cell of a flagged, ungraded or excused student", () => {
    const roster = CANVAS.replace("7.50,,", "7.50,EX,");
    const { lines, filled, held } = fill(
      roster,
      {
        étudiant01_101_9001_lcr: 80,
        student02_102_9002_lcr: { score: 70, flagged: true },
        student03_103_9003_lcr: { score: 0, status: "inconclusive" },
      },
      "Ring",
    );
    expect([lines, filled]).toEqual([roster.split("\n"), []]);
    expect(held.map(({ reason }) => reason).join()).toMatch(
      /marked EX.*70\/100, which is flagged.*not graded/,
    );
  });

  test("has points scaled to its column", () => {
    expect(fill(CANVAS, { étudiant01_101_9001_lcr: 85 }, "Quiz").lines[3]).toContain(",A,8.5,,");
  });

  test("says so where its column has no total, or a spreadsheet has rounded an id", () => {
    const roster = CANVAS.replace("100.00", "").replace("0071", "2.02612E+11");
    expect(fill(roster, { étudiant01_101_9001_lcr: 85 }, "Ring").notes).toEqual([
      expect.stringMatching(/does not say what the column is out of, so points are out of 100/),
      expect.stringMatching(/rounded the ids of 1 student, such as 2.02612E\+11/),
    ]);
  });

  test("matches a plain name only where it is one student's id or login", () => {
    const roster = CANVAS.replace("0073", "102");
    const result = fill(roster, { "Student-01": 1, student_02: 2, "102": 3, anon_103_9001_lcr: 4 }, "Ring");
    expect(result).toMatchObject({ filled: ["Student-01"], held: [{ id: "102" }] });
    expect(result.unmatched).toEqual(["student_02", "anon_103"]);
  });

  test("never matches a number whose name disagrees, until the instructor says whose it is", () => {
    const { lines, held } = fill(CANVAS, { project1_101_9001_x: 1, "01étudiant_102_9002_x": 2 }, "Ring");
    expect([lines, held.length]).toEqual([CANVAS.split("\n"), 2]);
    expect(held[0].reason).toMatch(/number of 01, Étudiant \(101\), but not the name.*--groups/);
    const said = fill(CANVAS, { project1_101_9001_x: { score: 1, students: ["101", "student-03"] } }, "Ring");
    expect(ringOf(said)).toEqual(["1", "55.00", "1"]);
  });

  test("gives a team's grade to each member of its group, if the number is a member's", () => {
    const groups = "name,canvas_user_id,group_name\nA,101,Project 1\nB,102,Project #2\nC,103,Project 1";
    const result = fill(CANVAS, { project1_103_9001_x: 7, project2_101_9002_x: 8 }, "Ring", groups);
    expect([ringOf(result), result.held.map(({ id }) => id)]).toEqual([
      ["7", "55.00", "7"],
      ["project2_101"],
    ]);
    expect(() => read(CANVAS, "Ring", CANVAS)).toThrow("not Canvas's export of a group set");
  });

  test("has no student in a row of totals, and does not get it back", () => {
    const { lines, missing, notes } = fill(`${CANVAS}\nTotal,,,,,16.50,55.00,`, {}, "Ring");
    expect([lines, missing.length]).toEqual([CANVAS.split("\n"), 3]);
    expect(notes).toEqual([expect.stringContaining('Left out the row "Total"')]);
  });

  test("gets neither of two submissions of one student", () => {
    expect(fill(CANVAS, { étudiant01_101_9001_lcr: 1, "student-01": 2 }, "Ring")).toMatchObject({
      filled: [],
      held: [{ id: "étudiant01_101" }, { id: "student-01" }],
    });
  });
});

test("Moodle's worksheet goes by the participant's number, and keeps its other cells", () => {
  const roster = [
    "\ufeffIdentifier,Full name,Grade,Maximum Grade,Grade can be changed,Last modified (grade),Feedback comments",
    'Participant 11,Student 01,,20.00,Yes,-,"See me,\nplease"',
    "Participant 1,Student 01,,20.00,Yes,-,",
    "Participant 12,Student 02,3.00,20.00,No,-,",
  ].join("\r\n");
  const { text, missing, held } = fill(roster, {
    "Student 01_11_assignsubmission_file": 50,
    "Student 02_12_assignsubmission_file": 100,
  });
  expect(text).toBe(`${roster.replace("11,Student 01,", "11,Student 01,10")}\r\n`);
  expect([missing, held[0].reason]).toEqual([
    ["Student 01 (Participant 1)"],
    expect.stringMatching(/locked/),
  ]);
});

describe("Moodle's teams", () => {
  const roster = [
    "Identifier,Full name,Group,Maximum grade,Last modified (grade),Grade can be changed,Grade",
    "Participant 11,Student 01,Team B,100,-,Yes,",
    "Participant 12,Student 02,Team B,100,-,Yes,",
    "Participant 13,Student 03,Team_A,100,-,Yes,",
    "Participant 14,Student 04,Team_A,100,-,Yes,",
  ].join("\n");
  const cells = (content, names) => {
    const grades = names.map((name, place) => [`${name}_assignsubmission_file`, place + 1]);
    return fill(content, Object.fromEntries(grades))
      .lines.slice(1)
      .map((line) => line.split(",").at(-1))
      .join();
  };
  const TEAMS = ["Team A_12", "Team B_13"];

  test.each([
    ["go by name, since the number is the group's", roster, TEAMS, "2,2,1,1"],
    ["keep a locked member's cell", roster.replace("Yes", "No"), TEAMS, ",2,1,1"],
    ["get nothing without the Group column", roster.replace("Group", "Notes"), TEAMS, ",,,"],
    ["get nothing where two names are alike", roster.replace("Team B", "team-a"), TEAMS, ",2,,"],
    ["get nothing where two have one name", roster, ["Team A_1", "Team A_2"], ",,,"],
    ["may have a folder for each member", roster, ["Team B-Student 02_12", "Team A-Student 03_13"], ",1,2,"],
    ["may be marked blind", roster.replace("Full name", "Notes"), ["Team A_12", "Participant_11"], "2,,1,1"],
  ])("%s", (_, content, names, expected) => expect(cells(content, names)).toBe(expected));
});

test("Blackboard goes by the whole username, and gets back the zeros that Excel dropped", () => {
  const roster = [
    "Last Name,Username,Student ID,Total [Total Pts: up to 100 Score] |1,HW_1 [Total Pts: 100 Score] |2",
    ...["s01", "x_s01", "s02", "42"].map((name) => `Student,${name},,,Needs Grading`),
  ].join("\n");
  const upload = (name) => `HW_1_${name}_attempt_2026-10-03-23-59-01_lcr.ts`;
  const { lines, unmatched } = fill(roster, {
    [upload("s01")]: 1,
    [upload("x_s01")]: 2,
    [upload("x_s02")]: 3,
    [upload("0042")]: 4,
  });
  expect(lines.slice(1).map((line) => line.replaceAll('"', ""))).toEqual([
    "Student,s01,,,1",
    "Student,x_s01,,,2",
    "Student,s02,,,Needs Grading",
    "Student,0042,,,4",
  ]);
  expect(unmatched).toEqual(["HW_1_x_s02"]);
});

test.each([
  ["1,000", "500"],
  ["12.5", "6.25"],
  ["12,5", "6.25"],
])("half of a column of %s points is %s", (total, half) => {
  const roster = `Username,Student ID,"Ring [Total Pts: ${total} Score] |2"\ns01,,`;
  expect(fill(roster, { s01: 50 }).lines[1]).toBe(`"s01",,"${half}"`);
});

describe("Brightspace", () => {
  const folder = (number, name) => `${number}-70 - ${name} - Sep 24, 2026 926 PM`;
  const roster = [
    "OrgDefinedId,Username,Last Name,First Name,Ring Points Grade <Numeric MaxPoints:100 Weight:5>,End-of-Line Indicator",
    "#7001,#s01,01,Student,,#",
    "#7002,#s02,02,Student,,#",
    "#7003,#s03,02,Student,,#",
    "#14,#s04,04,Student,,#",
  ].join("\n");

  test("goes by a name that one student has, and not by a number that only happens to fit", () => {
    const grades = {
      [folder(11, "Student 01")]: 1,
      [folder(12, "Student 02")]: 2,
      [folder(14, "Student 05")]: 3,
    };
    const { lines, held, unmatched } = fill(roster, grades);
    expect(lines).toEqual(roster.replace("01,Student,", "01,Student,1").split("\n"));
    expect([held.map(({ id }) => id), unmatched]).toEqual([["Student 02_12"], ["Student 05_14"]]);
  });

  test("tells namesakes apart where the download has the school's numbers", () => {
    const { lines } = fill(roster, { [folder(7002, "Student 02")]: 2, [folder(7003, "Student 02")]: 3 });
    expect(lines.slice(2, 4)).toEqual(["#7002,#s02,02,Student,2,#", "#7003,#s03,02,Student,3,#"]);
  });
});

test.each([
  [
    CANVAS,
    undefined,
    'several columns that could take the grades. Choose with --column from "Quiz" and "Ring"',
  ],
  [CANVAS, "Current Score", 'no column "Current Score"'],
  [CANVAS.replace("Quiz", "Ring"), "Ring", '"Ring (7)" and "Ring (8)"'],
  [CANVAS.replace('"02, Student"', "02, Student"), "Ring", 'starts with "02" has more cells'],
  [`${CANVAS}\n"04, Student,104`, "Ring", "is damaged"],
  [CANVAS.split("\n")[0], "Ring", "lists no students"],
  [
    "Identifier,Grade,Scale,Last modified (grade)\nParticipant 1,,Poor",
    undefined,
    "holds no points (a scale)",
  ],
  ["Identifier,Grade\nParticipant 1,", undefined, /Moodle would refuse .* "Last modified \(grade\)"/],
  [CANVAS.replace("Student,ID", "ID,Student"), "Ring", /Canvas would refuse .* first columns/],
  [CANVAS.replace("SIS Login ID", "Mail"), "Ring", "Canvas would refuse"],
  ["Username,Ring Points Grade\ns01,", undefined, /Brightspace would refuse .* "End-of-Line Indicator"/],
  [CANVAS.replace("100.00", "1E+02"), "Ring", 'it is out of "1E+02"'],
  ["name,points\ns01,", undefined, "is not a gradebook"],
  ["PK\x03\x04", undefined, "Save the gradebook as CSV"],
])("a roster that cannot be filled in is refused: %#", (content, column, message) => {
  expect(() => read(content, column)).toThrow(message);
});
