<root BTCPP_format="4" main_tree_to_execute="Npc">
  <BehaviorTree ID="Npc">
    <ReactiveSelector>
      <When name="flee">
        <Is bit="0"/>
        <Act number="1"/>
        <Timeout duration="100ms"><Work number="2" ticks="10"/></Timeout>
        <Act number="3"/>
      </When>
      <When name="heal">
        <Is bit="1"/>
        <Cooldown duration="1s">
          <Sequence>
            <Act number="4"/>
            <Work number="5" ticks="4"/>
            <Add total="{total}" step="{step}" sum="{total}"/>
          </Sequence>
        </Cooldown>
      </When>
      <When name="fight">
        <Sequence><Is bit="2"/><Non><Is bit="3"/></Non></Sequence>
        <Add total="{total}" step="{step}" sum="{total}"/>
        <SubTree ID="Attack"/>
      </When>
      <When name="search">
        <Is bit="4"/>
        <Parallel policy="race">
          <Endless number="20"/>
          <Sequence>
            <Work number="21" ticks="6"/>
            <Selector>
              <Sequence><Is bit="11"/><Act number="22"/></Sequence>
              <Act number="23"/>
            </Selector>
          </Sequence>
        </Parallel>
      </When>
      <SubTree ID="Patrol" total="{total}" step="{step}"/>
    </ReactiveSelector>
  </BehaviorTree>

  <BehaviorTree ID="Attack">
    <RandomSelector>
      <Sequence><Is bit="8"/><Act number="10"/><Work number="13" ticks="3"/></Sequence>
      <Sequence><Is bit="9"/><Act number="11"/><Work number="14" ticks="3"/></Sequence>
      <Sequence><Is bit="10"/><Act number="12"/><Work number="15" ticks="3"/></Sequence>
    </RandomSelector>
  </BehaviorTree>

  <BehaviorTree ID="Patrol">
    <Loop>
      <Sequence>
        <Add total="{total}" step="{step}" sum="{total}"/>
        <Work number="30" ticks="8"/>
        <Selector>
          <Sequence><Is bit="12"/><Act number="31"/><Work number="32" ticks="2"/></Sequence>
          <Sequence><Is bit="13"/><Act number="33"/></Sequence>
          <Act number="34"/>
        </Selector>
      </Sequence>
    </Loop>
  </BehaviorTree>
</root>
