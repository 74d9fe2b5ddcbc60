<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4">
  <TreeNodesModel>
    <Control ID="Both" tickwood_palette="2" tickwood_detail="{'fields':[{'name':'children','schema':{'children':{'fewest':2,'most':2}}}]}"/>
    <Action ID="Go" tickwood_palette="2" tickwood_detail="{'aliases':['Amble'],'fields':[{'name':'found','schema':{'port':{'access':'write','type_name':'u32'}}},{'name':'speed','aliases':['pace'],'schema':{'port':{'access':'read','type_name':'f32','literal':{'scalar':'f32'}}},'need':'optional'},{'name':'gait','schema':{'port':{'access':'read','type_name':'Gait','literal':{'enum':{'name':'Gait','variants':[{'name':'Walk','number':0},{'name':'Run','number':1}]}}}},'need':'optional'},{'name':'route','schema':{'list':{'struct':{'name':'Point','fields':[{'name':'x','schema':{'scalar':'f32'}},{'name':'y','schema':{'scalar':'f32'}}]}}},'need':'optional'},{'name':'calls','schema':{'list':{'scalar':'text'}},'need':'optional'},{'name':'nap','schema':{'option':{'scalar':'duration'}},'need':'optional'},{'name':'mood','schema':{'option':{'scalar':'u8'}},'need':'optional'}]}">
      <output_port name="found" type="unsigned int"/>
      <input_port name="speed" type="float" default="0.1">m/s &amp; &lt;/input_port&gt;</input_port>
      <input_port name="gait" type="Gait" default="Run"/>
      <input_port name="route" type="List" default="1,2.5;3,4"/>
      <input_port name="calls" type="List" default="json:[&quot;halt; who goes there&quot;]"/>
      <input_port name="nap" type="Duration" default="1500ms"/>
      <input_port name="mood" type="unsigned int"/>
      <MetadataFields>
        <Metadata description="Goes &quot;there&quot;,&#10;and &lt;back&gt;"/>
      </MetadataFields>
    </Action>
    <Action ID="Rest" tickwood_palette="2" tickwood_detail="{'aliases':['Doze']}"/>
    <tickwood_library tickwood_palette="2">
      <key name="health"/>
      <constant name="GAIT" type="other" value="&lt;Gait&gt;"/>
      <constant name="HOME" type="text" value="it's &lt;here&gt;"/>
      <constant name="NAP" type="duration" value="2s"/>
      <constant name="ON" type="bool" value="true"/>
      <constant name="fast" type="number" value="2.5"/>
      <type name="Gait" rust="Gait" schema="{'enum':{'name':'Gait','variants':[{'name':'Walk','number':0},{'name':'Run','number':1}]}}"/>
      <type name="Place" rust="Point" schema="{'struct':{'name':'Point','fields':[{'name':'x','schema':{'scalar':'f32'}},{'name':'y','schema':{'scalar':'f32'}}]}}"/>
    </tickwood_library>
    <Control ID="Sequencer" tickwood_builtin="true"/>
    <Control ID="Selector" tickwood_builtin="true"/>
    <Control ID="RandomSequence" tickwood_builtin="true"/>
    <Control ID="RandomSequencer" tickwood_builtin="true"/>
    <Control ID="RandomSelector" tickwood_builtin="true"/>
    <Control ID="Utility" tickwood_builtin="true"/>
    <Control ID="ReactiveSelector" tickwood_builtin="true"/>
    <Control ID="When" tickwood_builtin="true"/>
    <Control ID="Switch" tickwood_builtin="true">
      <input_port name="variable"/>
      <input_port name="case_1"/>
      <input_port name="case_2"/>
      <input_port name="case_3"/>
      <input_port name="case_4"/>
      <input_port name="case_5"/>
      <input_port name="case_6"/>
    </Control>
    <Decorator ID="Non" tickwood_builtin="true"/>
    <Decorator ID="Loop" tickwood_builtin="true">
      <input_port name="times"/>
      <input_port name="per_tick"/>
    </Decorator>
    <Control ID="LoopUntil" tickwood_builtin="true"/>
    <Decorator ID="UntilFails" tickwood_builtin="true"/>
    <Decorator ID="UntilFailsLimited" tickwood_builtin="true">
      <input_port name="times"/>
      <input_port name="on_limit"/>
      <input_port name="per_tick"/>
    </Decorator>
    <Decorator ID="LearnOnSuccess" tickwood_builtin="true">
      <input_port name="target"/>
    </Decorator>
    <Decorator ID="LearnOnFailure" tickwood_builtin="true">
      <input_port name="target"/>
    </Decorator>
    <Decorator ID="Cooldown" tickwood_builtin="true">
      <input_port name="duration"/>
      <input_port name="msec"/>
      <input_port name="on"/>
      <input_port name="start_cooling"/>
    </Decorator>
    <Decorator ID="Every" tickwood_builtin="true">
      <input_port name="duration"/>
      <input_port name="msec"/>
    </Decorator>
    <Control ID="OnEvent" tickwood_builtin="true">
      <input_port name="key"/>
      <input_port name="restart"/>
    </Control>
  </TreeNodesModel>
</root>
