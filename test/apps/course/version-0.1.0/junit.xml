<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="6" failures="2" errors="0" skipped="0">
  <testsuite name="student-01" tests="2" failures="0" errors="0" skipped="0">
    <properties>
      <property name="score" value="5"/>
      <property name="maxScore" value="5"/>
    </properties>
    <testcase classname="tiny.student-01" name="at most one leader"/>
    <testcase classname="tiny.student-01" name="secret rule"/>
  </testsuite>
  <testsuite name="student-02" tests="2" failures="1" errors="0" skipped="0">
    <properties>
      <property name="score" value="2"/>
      <property name="maxScore" value="5"/>
    </properties>
    <testcase classname="tiny.student-02" name="at most one leader">
      <failure message="It fails on ring 1,2, after 1 round. Now nodes 1 and 2 break &quot;at most one leader&quot;." type="violated"><![CDATA["at most one leader" fails on ring 1,2, after 1 round.
No run on this network fails in fewer rounds.

  start
    node 1: { send: 1, status: "unknown" }
    node 2: { send: 2, status: "unknown" }
  round 1
    node 1 sends 1 to node 2; receives 2 from node 2
      send: 1 → 2
      status: "unknown" → "leader"
    node 2 sends 2 to node 1; receives 1 from node 1
      send: 2 → null
      status: "unknown" → "leader"
  outputs
    node 1: { status: "leader" }
    node 2: { status: "leader" }
  Now nodes 1 and 2 break "at most one leader"

Saved as grades/feedback/student-02/at-most-one-leader-dd36701f.json
Step through it in grades/feedback/student-02/at-most-one-leader-dd36701f.html]]></failure>
    </testcase>
    <testcase classname="tiny.student-02" name="secret rule"/>
  </testsuite>
  <testsuite name="student-03" tests="2" failures="1" errors="0" skipped="0">
    <properties>
      <property name="score" value="3"/>
      <property name="maxScore" value="5"/>
    </properties>
    <testcase classname="tiny.student-03" name="at most one leader"/>
    <testcase classname="tiny.student-03" name="secret rule">
      <failure message="It fails on ring 1,2, after 2 rounds. The run ends here, and &quot;secret rule&quot; is false." type="violated"><![CDATA["secret rule" fails on ring 1,2, after 2 rounds.
No run on this network fails in fewer rounds.

  start
    node 1: { send: 1, status: "unknown" }
    node 2: { send: 2, status: "unknown" }
  round 1
    node 1 sends 1 to node 2; receives 2 from node 2
      send: 1 → null
    node 2 sends 2 to node 1; receives 1 from node 1
      send: 2 → 1
  round 2
    node 1 receives 1 from node 2
      status: "unknown" → "leader"
    node 2 sends 1 to node 1; receives nothing
      send: 1 → null
  outputs
    node 1: { status: "leader" }
    node 2: { status: "unknown" }
  The run ends here, and "secret rule" is false

Saved as grades/hidden/student-03/secret-rule-f9451f9c.json
Step through it in grades/hidden/student-03/secret-rule-f9451f9c.html]]></failure>
    </testcase>
  </testsuite>
</testsuites>
