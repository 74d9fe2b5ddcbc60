<?xml version="1.0"?><!-- top -->
<root BTCPP_format='4'><BehaviorTree ID="A"><!-- in --><Script code="a := b.x &lt; 1 && $c" _while = "{ d }"/></BehaviorTree></root>