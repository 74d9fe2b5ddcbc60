<BehaviorTree ID="Guard">
  <ReactiveSelector>
    <When name="flee"><Below health="15"/><Work name="run" ticks="6"/></When>
    <When name="fight">
      <Near range="25"/>
      <Selector>
        <Sequence><Roll per_cent="5"/><Act name="grenade"/></Sequence>
        <Sequence><Near range="8"/><Act name="stab"/></Sequence>
        <Act name="shoot"/>
      </Selector>
    </When>
    <RandomSelector name="idle">
      <Work name="patrol" ticks="5" _weight="20"/>
      <Work name="look" ticks="2" _weight="10"/>
      <Act name="whistle" _weight="1"/>
    </RandomSelector>
  </ReactiveSelector>
</BehaviorTree>
