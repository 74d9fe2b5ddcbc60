<BehaviorTree ID="Guard">
  <ReactiveSelector>
    <When name="fight">
      <SeesEnemy range="12" found="{enemy}"/>
      <Shoot target="{enemy}"/>
    </When>
    <Patrol/>
  </ReactiveSelector>
</BehaviorTree>
