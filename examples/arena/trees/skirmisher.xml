<!-- Fights in bouts, and walks around enemies in between. Her numbers are a first guess, for `arena tune`. -->
<BehaviorTree ID="Skirmisher">
  <Keys>
    <Key name="sight" default="10" min="2" max="20" description="She shoots at enemies this near, in metres"/>
    <Key name="bout" default="12s" min="1s" max="30s" description="The longest that she stands and shoots"/>
    <Key name="pause" default="1s" min="0.5s" max="30s" description="The least time between two bouts"/>
    <Key name="hurt" default="10" min="0" max="100" description="Below this health she starts no bout"/>
    <Key name="alarm" default="3" min="1" max="12" description="She steers around enemies this near"/>
    <Key name="clearance" default="2" min="1" max="10" description="The metres that she then keeps from them"/>
  </Keys>
  <Selector>
    <Sequence name="fight">
      <Inverter><HealthBelow level="{hurt}"/></Inverter>
      <SeesEnemy range="{sight}"/>
      <Cooldown duration="{pause}" on="any">
        <Timeout duration="{bout}">
          <KeepRunningUntilFailure>
            <Sequence>
              <SeesEnemy range="{sight}" found="{enemy}"/>
              <Stop/>
              <Shoot target="{enemy}"/>
            </Sequence>
          </KeepRunningUntilFailure>
        </Timeout>
      </Cooldown>
    </Sequence>
    <Sequence name="evade">
      <SeesEnemy range="{alarm}"/>
      <Avoid clearance="{clearance}"/>
    </Sequence>
    <MoveToGoal/>
  </Selector>
</BehaviorTree>
