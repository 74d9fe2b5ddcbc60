<!-- Walks around enemies, and shoots only when there is no way out. -->
<BehaviorTree ID="Dodger">
  <Selector>
    <Sequence name="danger">
      <SeesEnemy range="6" found="{enemy}"/>
      <Selector name="escape">
        <Avoid clearance="5.5"/>
        <Sequence name="cornered">
          <Stop/>
          <Shoot target="{enemy}"/>
        </Sequence>
      </Selector>
    </Sequence>
    <MoveToGoal/>
  </Selector>
</BehaviorTree>
