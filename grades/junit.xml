<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="6" failures="0" errors="6">
  <testsuite name="growing-string" tests="6" failures="0" errors="6" skipped="0">
    <properties>
      <property name="score" value="0"/>
      <property name="maxScore" value="100"/>
    </properties>
    <testcase classname="lcr.growing-string" name="the output has a status">
      <error message="in trans at node 1: one call runs out of memory (64 MB). Its state has 810,038 characters: does it grow for ever? (on ring 1)" type="invalid"/>
    </testcase>
    <testcase classname="lcr.growing-string" name="at most one leader">
      <error message="in trans at node 1: one call runs out of memory (64 MB). Its state has 810,038 characters: does it grow for ever? (on ring 1)" type="invalid"/>
    </testcase>
    <testcase classname="lcr.growing-string" name="a decision is final">
      <error message="in trans at node 1: one call runs out of memory (64 MB). Its state has 810,038 characters: does it grow for ever? (on ring 1)" type="invalid"/>
    </testcase>
    <testcase classname="lcr.growing-string" name="the largest uid leads by round 2n">
      <error message="in trans at node 1: one call runs out of memory (64 MB). Its state has 810,038 characters: does it grow for ever? (on ring 1)" type="invalid"/>
    </testcase>
    <testcase classname="lcr.growing-string" name="at most n(n+1)/2 + n messages">
      <error message="in trans at node 1: one call runs out of memory (64 MB). Its state has 810,038 characters: does it grow for ever? (on ring 1)" type="invalid"/>
    </testcase>
    <testcase classname="lcr.growing-string" name="nothing is sent in the horizon's last two rounds">
      <error message="in trans at node 1: one call runs out of memory (64 MB). Its state has 810,038 characters: does it grow for ever? (on ring 1)" type="invalid"/>
    </testcase>
  </testsuite>
</testsuites>
