<?xml version="2.0" encoding="utf-8"?>
<Behavior><Node Type="Root"><Connector><Node Name="top" Type="Selector">
<Node Filter_Type="NON" Type="Filter"><Node Operation="C" Type="Condition"/></Node>
<Node Filter_Type="Until_Fail_Lim" Times="2" Type="Filter"><Node Name="R" Operation="void" Type="Action"/></Node>
<Node Type="Parallel"><Node Operation="Sleep" Type="Action"/><Node Operation="F" Type="Action"/></Node>
</Node></Connector></Node></Behavior>
