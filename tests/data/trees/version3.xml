<?xml version="1.0"?><!-- a comment -->
<root main_tree_to_execute="M"><BehaviorTree ID="M"><Control ID="SequenceStar">
<SetBlackboard output_key="k" value="1"/><SubTree ID="S" p="k"/><SubTreePlus ID="S" __autoremap="1"/>
<Parallel threshold="1"><Action ID="R"/><Recovery><F/><Condition ID="C"/></Recovery></Parallel>
</Control></BehaviorTree>
<BehaviorTree ID="S"><BlackboardCheckInt value_A="{p}" value_B="1"><Repeat num_cycles="2"><R a="&lt;&#32;&&"/></Repeat></BlackboardCheckInt></BehaviorTree></root>
