<?xml version="1.0" encoding="UTF-8"?>
<!-- The sub-trees of the paper's Table 5, and a few of our own. Every tree that the program loads may use them. -->
<root BTCPP_format="4">
  <!-- A jump starts with a frame in which Jump is up. -->
  <BehaviorTree ID="JumpRightLong">
    <Sequence><NOP/><Loop times="9"><JumpRight/></Loop></Sequence>
  </BehaviorTree>
  <BehaviorTree ID="JumpRightShort">
    <Sequence><NOP/><Loop times="3"><JumpRight/></Loop></Sequence>
  </BehaviorTree>
  <BehaviorTree ID="JumpRightRunLong">
    <Sequence><NOP/><Loop times="9"><JumpRightRun/></Loop></Sequence>
  </BehaviorTree>
  <BehaviorTree ID="JumpRightRunShort">
    <Sequence><NOP/><Loop times="3"><JumpRightRun/></Loop></Sequence>
  </BehaviorTree>
  <BehaviorTree ID="JumpLeftLong">
    <Sequence><NOP/><Loop times="9"><JumpLeft/></Loop></Sequence>
  </BehaviorTree>
  <BehaviorTree ID="JumpLeftShort">
    <Sequence><NOP/><Loop times="3"><JumpLeft/></Loop></Sequence>
  </BehaviorTree>
  <BehaviorTree ID="JumpLeftRunLong">
    <Sequence><NOP/><Loop times="9"><JumpLeftRun/></Loop></Sequence>
  </BehaviorTree>
  <BehaviorTree ID="JumpLeftRunShort">
    <Sequence><NOP/><Loop times="3"><JumpLeftRun/></Loop></Sequence>
  </BehaviorTree>
  <BehaviorTree ID="VerticalJumpLong">
    <Sequence><NOP/><Loop times="9"><VerticalJump/></Loop></Sequence>
  </BehaviorTree>
  <BehaviorTree ID="VerticalJumpShort">
    <Sequence><NOP/><Loop times="3"><VerticalJump/></Loop></Sequence>
  </BehaviorTree>

  <BehaviorTree ID="JumpRightIfNeeded">
    <Selector>
      <Sequence name="terrain">
        <Selector><HoleAhead/><ObstacleAhead/></Selector>
        <SubTree ID="JumpRightRunLong"/>
      </Sequence>
      <Sequence name="stomp">
        <JumpableEnemyAhead/>
        <SubTree ID="JumpRightShort"/>
      </Sequence>
      <Sequence name="avoid">
        <NoJumpableEnemyAhead/>
        <SubTree ID="JumpRightRunLong"/>
      </Sequence>
    </Selector>
  </BehaviorTree>
  <BehaviorTree ID="RunRightSafe">
    <Selector><SubTree ID="JumpRightIfNeeded"/><RunRight/></Selector>
  </BehaviorTree>
  <BehaviorTree ID="WalkRightSafe">
    <Selector><SubTree ID="JumpRightIfNeeded"/><WalkRight/></Selector>
  </BehaviorTree>
  <BehaviorTree ID="JumpLeftIfNeeded">
    <Selector>
      <Sequence name="terrain">
        <Selector><HoleBack/><ObstacleBack/></Selector>
        <SubTree ID="JumpLeftRunLong"/>
      </Sequence>
      <Sequence name="stomp">
        <JumpableEnemyBack/>
        <SubTree ID="JumpLeftShort"/>
      </Sequence>
      <Sequence name="avoid">
        <NoJumpableEnemyBack/>
        <SubTree ID="JumpLeftRunLong"/>
      </Sequence>
    </Selector>
  </BehaviorTree>
  <BehaviorTree ID="RunLeftSafe">
    <Selector><SubTree ID="JumpLeftIfNeeded"/><RunLeft/></Selector>
  </BehaviorTree>
  <BehaviorTree ID="WalkLeftSafe">
    <Selector><SubTree ID="JumpLeftIfNeeded"/><WalkLeft/></Selector>
  </BehaviorTree>

  <!-- Both jump right: a gap has its ledge on that side. -->
  <BehaviorTree ID="UseRightGap">
    <Sequence>
      <GoGapOnRight/>
      <NOP/>
      <Loop times="2"><VerticalJump/></Loop>
      <Loop times="9"><JumpRight/></Loop>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="UseLeftGap">
    <Sequence>
      <GoGapOnLeft/>
      <NOP/>
      <Loop times="2"><VerticalJump/></Loop>
      <Loop times="9"><JumpRight/></Loop>
    </Sequence>
  </BehaviorTree>

  <!-- These end in failure, so that the next branch takes over from there. -->
  <BehaviorTree ID="AvoidRightTrap">
    <Sequence>
      <IsARightTrap/>
      <UntilFails>
        <Selector>
          <Sequence>
            <Non><Sequence><IsTrapRightEnded/><IsGapOnRight/></Sequence></Non>
            <Non><IsStuck/></Non>
            <SubTree ID="RunLeftSafe"/>
          </Sequence>
          <Sequence><SubTree ID="UseRightGap"/><Failure/></Sequence>
        </Selector>
      </UntilFails>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="AvoidLeftTrap">
    <Sequence>
      <IsALeftTrap/>
      <UntilFails>
        <Selector>
          <Sequence>
            <Non><Sequence><IsTrapLeftEnded/><IsGapOnLeft/></Sequence></Non>
            <Non><IsStuck/></Non>
            <SubTree ID="RunRightSafe"/>
          </Sequence>
          <Sequence><SubTree ID="UseLeftGap"/><Failure/></Sequence>
        </Selector>
      </UntilFails>
    </Sequence>
  </BehaviorTree>

  <!-- Both start by looking to the right, as the authors' do. -->
  <BehaviorTree ID="GoUnderRight">
    <Sequence>
      <IsStuck/>
      <ObstacleHead/>
      <NOP/>
      <Loop times="10"><SubTree ID="RunLeftSafe"/></Loop>
      <Non>
        <UntilFailsLimited times="50" on_limit="failure">
          <Sequence><Non><ObstacleHead/></Non><SubTree ID="RunRightSafe"/></Sequence>
        </UntilFailsLimited>
      </Non>
      <Loop times="5"><Down/></Loop>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="GoUnderLeft">
    <Sequence>
      <IsStuck/>
      <ObstacleHead/>
      <NOP/>
      <Loop times="10"><SubTree ID="RunRightSafe"/></Loop>
      <Non>
        <UntilFailsLimited times="50" on_limit="failure">
          <Sequence><Non><ObstacleHeadBack/></Non><SubTree ID="RunLeftSafe"/></Sequence>
        </UntilFailsLimited>
      </Non>
      <Loop times="5"><Down/></Loop>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="DefaultPathPlanner">
    <Sequence>
      <Selector name="recalculate">
        <Non><IsFollowingPath/></Non>
        <IsRightMostCloseToEnd/>
      </Selector>
      <Selector>
        <GetPathToRightMost/>
        <WalkRight/>
      </Selector>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="PathFollower">
    <Sequence><IsFollowingPath/><FollowCurrentPath/></Sequence>
  </BehaviorTree>
  <BehaviorTree ID="DefaultGoRight">
    <Selector><SubTree ID="DefaultPathPlanner"/><SubTree ID="PathFollower"/></Selector>
  </BehaviorTree>

  <!-- The rest are not in the paper. They do the jobs of its gap, trap and GoUnder sub-trees more surely. -->

  <!-- Both wait for Mario to stop, and both jump right: an opening has its ledge on that side. -->
  <BehaviorTree ID="ClimbOpeningAhead">
    <Sequence>
      <WalkToOpeningAhead/>
      <Loop times="16"><NOP/></Loop>
      <Loop times="2"><VerticalJump/></Loop>
      <Loop times="9"><JumpRight/></Loop>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="ClimbOpeningBack">
    <Sequence>
      <WalkToOpeningBack/>
      <Loop times="11"><NOP/></Loop>
      <Loop times="2"><VerticalJump/></Loop>
      <Loop times="9"><JumpRight/></Loop>
    </Sequence>
  </BehaviorTree>

  <!-- These end in failure, so that the next branch takes over from there. -->
  <BehaviorTree ID="LeaveDeadEndAhead">
    <Sequence>
      <DeadEndAhead/>
      <LoopUntil>
        <Selector>
          <IsStuck/>
          <Sequence><IsClearOfShelf/><OpeningAhead/></Sequence>
        </Selector>
        <SubTree ID="RunLeftSafe"/>
      </LoopUntil>
      <Loop name="brake" times="4"><RunRight/></Loop>
      <SubTree ID="ClimbOpeningAhead"/>
      <Failure/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="LeaveDeadEndBack">
    <Sequence>
      <DeadEndBack/>
      <LoopUntil>
        <Selector>
          <IsStuck/>
          <Sequence><IsClearOfShelf/><OpeningBack/></Sequence>
        </Selector>
        <SubTree ID="RunRightSafe"/>
      </LoopUntil>
      <Loop name="brake" times="4"><RunLeft/></Loop>
      <SubTree ID="ClimbOpeningBack"/>
      <Failure/>
    </Sequence>
  </BehaviorTree>

  <!-- The run-up is a plain run: a safe one would jump at the opening. -->
  <BehaviorTree ID="SlideUnderAhead">
    <Sequence>
      <IsStuck/>
      <ObstacleHead/>
      <NOP/>
      <Loop times="10"><SubTree ID="RunLeftSafe"/></Loop>
      <ForceSuccess>
        <UntilFailsLimited times="50">
          <Sequence><Non><ObstacleHead/></Non><RunRight/></Sequence>
        </UntilFailsLimited>
      </ForceSuccess>
      <Loop times="5"><Down/></Loop>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="SlideUnderBack">
    <Sequence>
      <IsStuck/>
      <ObstacleHeadBack/>
      <NOP/>
      <Loop times="10"><SubTree ID="RunRightSafe"/></Loop>
      <ForceSuccess>
        <UntilFailsLimited times="50">
          <Sequence><Non><ObstacleHeadBack/></Non><RunLeft/></Sequence>
        </UntilFailsLimited>
      </ForceSuccess>
      <Loop times="5"><Down/></Loop>
    </Sequence>
  </BehaviorTree>
</root>
