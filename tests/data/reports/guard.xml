<BehaviorTree ID="Guard">
  <ReactiveSelector>
    <When name="flee">
      <IsHurt/>
      <RunAway/>
    </When>
    <When name="fight">
      <SeesEnemy range="12"/>
      <Shoot/>
    </When>
    <RandomSelector name="idle">
      <Cooldown duration="1s">
        <Whistle/>
      </Cooldown>
      <Patrol/>
    </RandomSelector>
  </ReactiveSelector>
</BehaviorTree>
