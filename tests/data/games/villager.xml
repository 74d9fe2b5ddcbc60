<BehaviorTree ID="Villager">
  <ReactiveSelector>
    <When name="night"><During from="80" to="100"/><Work name="sleep" ticks="1000"/></When>
    <When name="raid">
      <Raid/>
      <Selector>
        <Sequence><Roll per_cent="10"/><Act name="scream"/></Sequence>
        <Sequence><Near range="45"/><Act name="fight"/></Sequence>
        <Act name="hide"/>
      </Selector>
    </When>
    <When name="prayer"><During from="0" to="2"/><Act name="pray"/></When>
    <When name="market">
      <During from="20" to="35"/>
      <RandomSelector><Act name="browse" _weight="9"/><Act name="buy" _weight="1"/></RandomSelector>
    </When>
    <!-- Each keeps to a job until the script calls it away, so the seed moves these by many points. -->
    <RandomSelector name="job"><Loop><Act name="farm"/></Loop><Loop><Act name="fish"/></Loop></RandomSelector>
  </ReactiveSelector>
</BehaviorTree>
