<BehaviorTree ID="Guard">
  <Keys><Key name="sight" default="12" min="4" max="40"/></Keys>
  <ReactiveSelector>
    <When name="fight">
      <SeesEnemy range="{sight}" found="{enemy}"/>
      <Shoot target="{enemy}"/>
    </When>
    <Patrol/>
  </ReactiveSelector>
</BehaviorTree>
