<root BTCPP_format="4" main_tree_to_execute="Guard">
  <include path="patrol.xml"/>
  <BehaviorTree ID="Guard">
    <ReactiveSelector>
      <When name="pursue">
        <SeesIntruder range="6" found="{intruder}"/>
        <Chase target="{intruder}" speed="3"/>
      </When>
      <SubTree ID="Patrol"/>
    </ReactiveSelector>
  </BehaviorTree>
</root>
