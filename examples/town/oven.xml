<BehaviorTree ID="UseOven">
  <!-- Nobody bakes twice in an afternoon. -->
  <Cooldown duration="6h">
    <Sequence>
      <GoTo goal="{object}"/>
      <Make what="loaves" takes="40min"/>
    </Sequence>
  </Cooldown>
</BehaviorTree>
