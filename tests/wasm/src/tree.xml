<!-- Whatever could differ between platforms: random orders, weights, timers, and scripts' numbers and text. -->
<BehaviorTree ID="Mixed">
  <Sequence>
    <RunOnce>
      <Script code="energy := 0.7; big := 4294967311; note := ''"/>
    </RunOnce>
    <RandomSelector>
      <Cooldown duration="350ms" _weight="5">
        <Gamble/>
      </Cooldown>
      <Timeout duration="70ms" _weight="{energy}">
        <Work/>
      </Timeout>
      <Delay duration="0.03s" _weight="0.25">
        <Gamble/>
      </Delay>
      <AlwaysSuccess _weight="0.1"/>
    </RandomSelector>
    <RandomSequence>
      <Script code="energy := 0.1 + 3.7 * energy / (1 + energy * energy * energy)"/>
      <Script code="big := big + 2147483659; note := 'at ' .. big .. ' with ' .. energy"/>
      <Sleep duration="25ms" _skipIf="energy > 1.5"/>
    </RandomSequence>
    <Utility>
      <Gamble _score="energy * 1.1"/>
      <Parallel policy="race" _score="1.6">
        <Work/>
        <Sleep msec="45"/>
      </Parallel>
    </Utility>
  </Sequence>
</BehaviorTree>
