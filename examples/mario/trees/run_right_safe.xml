<!-- The paper's reactive reference agent. subtrees.xml defines it. -->
<BehaviorTree ID="Mario">
  <Loop><SubTree ID="RunRightSafe"/></Loop>
</BehaviorTree>
