<!-- The paper's reactive reference agent. subtrees.xml defines it. -->
<BehaviorTree ID="Mario">
  <SubTree ID="RunRightSafe"/>
</BehaviorTree>
