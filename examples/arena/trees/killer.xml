<!-- Walks straight to the goal, and shoots whatever she sees on the way. -->
<BehaviorTree ID="Killer">
  <Selector>
    <Sequence name="fight">
      <SeesEnemy range="12" found="{enemy}"/>
      <Stop/>
      <Shoot target="{enemy}"/>
    </Sequence>
    <MoveToGoal/>
  </Selector>
</BehaviorTree>
