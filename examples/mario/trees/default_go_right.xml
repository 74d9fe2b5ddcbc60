<!-- The paper's planning reference agent. subtrees.xml defines it. -->
<BehaviorTree ID="Mario">
  <SubTree ID="DefaultGoRight"/>
</BehaviorTree>
