<!-- The paper's planning reference agent. subtrees.xml defines it. -->
<BehaviorTree ID="Mario">
  <Loop><SubTree ID="DefaultGoRight"/></Loop>
</BehaviorTree>
