<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4">
  <TreeNodesModel>
    <Condition ID="SeesEnemy">
      <input_port name="range" type="float" default="12">In metres</input_port>
      <output_port name="found" type="unsigned int">The nearest foe</output_port>
      <MetadataFields><Metadata description="Holds while a foe is in view"/></MetadataFields>
    </Condition>
    <Action ID="Shoot">
      <input_port name="target" type="unsigned int"/>
      <MetadataFields><Metadata description="Fires one arrow"/></MetadataFields>
    </Action>
    <Action ID="MoveTo">
      <input_port name="goal" type="Vec2"/>
      <MetadataFields><Metadata description="Walks to a place, and succeeds there"/></MetadataFields>
    </Action>
    <Action ID="Shout">
      <input_port name="mood" type="Alert" default="Calm"/>
      <MetadataFields><Metadata description="Calls to the others"/></MetadataFields>
    </Action>
    <tickwood_library tickwood_palette="2">
      <key name="health"/>
      <constant name="LOW" type="number" value="30"/>
      <type name="Alert" rust="Alert" schema="{'enum':{'name':'Alert','variants':[{'name':'Calm','number':0},{'name':'Combat','number':1}]}}"/>
      <type name="Vec2" rust="Vec2" schema="{'struct':{'name':'Vec2','fields':[{'name':'x','schema':{'scalar':'f32'}},{'name':'y','schema':{'scalar':'f32'}}]}}"/>
    </tickwood_library>
  </TreeNodesModel>
</root>
