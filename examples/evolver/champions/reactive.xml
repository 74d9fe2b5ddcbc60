<?xml version="2.0" encoding="utf-8"?>
<Behavior>
  <Node Type="Root">
    <Node Type="Selector">
      <Node Type="Sequence">
        <Node Type="Condition" Operation="OpeningBack"/>
        <Node Type="Condition" Operation="ObstacleHead"/>
        <Node Type="Action" Operation="JumpLeft"/>
        <Node Type="Selector" Name="RunAndJumpBack">
          <Node Type="Sequence">
            <Node Type="Selector">
              <Node Type="Condition" Operation="CanIJump"/>
              <Node Type="Filter" Filter_Type="Non">
                <Node Type="Condition" Operation="IsOnGround"/>
              </Node>
            </Node>
            <Node Type="Action" Operation="JumpLeftRun"/>
          </Node>
          <Node Type="Action" Operation="RunLeft"/>
        </Node>
        <Node Type="Sequence" Name="LeaveDeadEndAhead">
          <Node Type="Condition" Operation="DeadEndAhead"/>
          <Node Type="Filter" Filter_Type="Non">
            <Node Type="Filter" Filter_Type="Until_Fails">
              <Node Type="Sequence">
                <Node Type="Filter" Filter_Type="Non">
                  <Node Type="Selector">
                    <Node Type="Condition" Operation="IsStuck"/>
                    <Node Type="Sequence">
                      <Node Type="Condition" Operation="IsClearOfShelf"/>
                      <Node Type="Condition" Operation="OpeningAhead"/>
                    </Node>
                  </Node>
                </Node>
                <Node Type="Selector" Name="RunLeftSafe">
                  <Node Type="Sequence">
                    <Node Type="Selector">
                      <Node Type="Condition" Operation="HoleBack"/>
                      <Node Type="Condition" Operation="ObstacleBack"/>
                    </Node>
                    <Node Type="Sequence" Name="JumpLeftRunLong">
                      <Node Type="Action" Operation="NOP"/>
                      <Node Type="Filter" Filter_Type="Loop" Times="9">
                        <Node Type="Action" Operation="JumpLeftRun"/>
                      </Node>
                    </Node>
                  </Node>
                  <Node Type="Sequence">
                    <Node Type="Condition" Operation="JumpableEnemyBack"/>
                    <Node Type="Sequence" Name="JumpLeftShort">
                      <Node Type="Action" Operation="NOP"/>
                      <Node Type="Filter" Filter_Type="Loop" Times="3">
                        <Node Type="Action" Operation="JumpLeft"/>
                      </Node>
                    </Node>
                  </Node>
                  <Node Type="Sequence">
                    <Node Type="Condition" Operation="NoJumpableEnemyBack"/>
                    <Node Type="Sequence" Name="JumpLeftRunLong">
                      <Node Type="Action" Operation="NOP"/>
                      <Node Type="Filter" Filter_Type="Loop" Times="9">
                        <Node Type="Action" Operation="JumpLeftRun"/>
                      </Node>
                    </Node>
                  </Node>
                  <Node Type="Action" Operation="RunLeft"/>
                </Node>
              </Node>
            </Node>
          </Node>
          <Node Type="Filter" Filter_Type="Loop" Times="4">
            <Node Type="Action" Operation="RunRight"/>
          </Node>
          <Node Type="Sequence" Name="ClimbOpeningAhead">
            <Node Type="Action" Operation="WalkToOpeningAhead"/>
            <Node Type="Filter" Filter_Type="Loop" Times="16">
              <Node Type="Action" Operation="NOP"/>
            </Node>
            <Node Type="Filter" Filter_Type="Loop" Times="2">
              <Node Type="Action" Operation="VerticalJump"/>
            </Node>
            <Node Type="Filter" Filter_Type="Loop" Times="9">
              <Node Type="Action" Operation="JumpRight"/>
            </Node>
          </Node>
          <Node Type="Condition" Operation="Failure"/>
        </Node>
      </Node>
      <Node Type="Sequence">
        <Node Type="Filter" Filter_Type="Non">
          <Node Type="Condition" Operation="IsFalling"/>
        </Node>
        <Node Type="Filter" Filter_Type="Non">
          <Node Type="Condition" Operation="EnemyBackDown"/>
        </Node>
        <Node Type="Condition" Operation="IsStuck"/>
        <Node Type="Filter" Filter_Type="Loop" Times="8">
          <Node Type="Sequence" Name="JumpLeftRunLong">
            <Node Type="Action" Operation="NOP"/>
            <Node Type="Filter" Filter_Type="Loop" Times="9">
              <Node Type="Action" Operation="JumpLeftRun"/>
            </Node>
          </Node>
        </Node>
        <Node Type="Sequence" Name="JumpRightRunLong">
          <Node Type="Action" Operation="NOP"/>
          <Node Type="Filter" Filter_Type="Loop" Times="9">
            <Node Type="Action" Operation="JumpRightRun"/>
          </Node>
        </Node>
      </Node>
      <Node Type="Sequence">
        <Node Type="Condition" Operation="IsStuck"/>
        <Node Type="Filter" Filter_Type="Loop" Times="6">
          <Node Type="Sequence" Name="JumpLeftRunLong">
            <Node Type="Action" Operation="NOP"/>
            <Node Type="Filter" Filter_Type="Loop" Times="9">
              <Node Type="Action" Operation="JumpLeftRun"/>
            </Node>
          </Node>
        </Node>
        <Node Type="Filter" Filter_Type="Non">
          <Node Type="Filter" Filter_Type="Until_Fail_Lim" Times="3">
            <Node Type="Sequence">
              <Node Type="Filter" Filter_Type="Non">
                <Node Type="Condition" Operation="CanIJump"/>
              </Node>
              <Node Type="Sequence" Name="JumpRightRunLong">
                <Node Type="Action" Operation="NOP"/>
                <Node Type="Filter" Filter_Type="Loop" Times="9">
                  <Node Type="Action" Operation="JumpRightRun"/>
                </Node>
              </Node>
            </Node>
          </Node>
        </Node>
        <Node Type="Filter" Filter_Type="Loop" Times="3">
          <Node Type="Action" Operation="Fire"/>
        </Node>
        <Node Type="Selector" Name="WalkRightSafe">
          <Node Type="Sequence">
            <Node Type="Selector">
              <Node Type="Condition" Operation="HoleAhead"/>
              <Node Type="Condition" Operation="ObstacleAhead"/>
            </Node>
            <Node Type="Sequence" Name="JumpRightRunLong">
              <Node Type="Action" Operation="NOP"/>
              <Node Type="Filter" Filter_Type="Loop" Times="9">
                <Node Type="Action" Operation="JumpRightRun"/>
              </Node>
            </Node>
          </Node>
          <Node Type="Sequence">
            <Node Type="Condition" Operation="JumpableEnemyAhead"/>
            <Node Type="Sequence" Name="JumpRightShort">
              <Node Type="Action" Operation="NOP"/>
              <Node Type="Filter" Filter_Type="Loop" Times="3">
                <Node Type="Action" Operation="JumpRight"/>
              </Node>
            </Node>
          </Node>
          <Node Type="Sequence">
            <Node Type="Condition" Operation="NoJumpableEnemyAhead"/>
            <Node Type="Sequence" Name="JumpRightRunLong">
              <Node Type="Action" Operation="NOP"/>
              <Node Type="Filter" Filter_Type="Loop" Times="9">
                <Node Type="Action" Operation="JumpRightRun"/>
              </Node>
            </Node>
          </Node>
          <Node Type="Action" Operation="WalkRight"/>
        </Node>
      </Node>
      <Node Type="Sequence">
        <Node Type="Condition" Operation="OpeningBack"/>
        <Node Type="Condition" Operation="ObstacleHead"/>
        <Node Type="Action" Operation="JumpLeft"/>
        <Node Type="Selector" Name="RunAndJumpBack">
          <Node Type="Sequence">
            <Node Type="Selector">
              <Node Type="Condition" Operation="CanIJump"/>
              <Node Type="Filter" Filter_Type="Non">
                <Node Type="Condition" Operation="IsOnGround"/>
              </Node>
            </Node>
            <Node Type="Action" Operation="JumpLeftRun"/>
          </Node>
          <Node Type="Action" Operation="RunLeft"/>
        </Node>
        <Node Type="Sequence" Name="LeaveDeadEndAhead">
          <Node Type="Condition" Operation="DeadEndAhead"/>
          <Node Type="Filter" Filter_Type="Non">
            <Node Type="Filter" Filter_Type="Until_Fails">
              <Node Type="Sequence">
                <Node Type="Filter" Filter_Type="Non">
                  <Node Type="Selector">
                    <Node Type="Condition" Operation="IsStuck"/>
                    <Node Type="Sequence">
                      <Node Type="Condition" Operation="IsClearOfShelf"/>
                      <Node Type="Condition" Operation="OpeningAhead"/>
                    </Node>
                  </Node>
                </Node>
                <Node Type="Selector" Name="RunLeftSafe">
                  <Node Type="Sequence">
                    <Node Type="Selector">
                      <Node Type="Condition" Operation="HoleBack"/>
                      <Node Type="Condition" Operation="ObstacleBack"/>
                    </Node>
                    <Node Type="Sequence" Name="JumpLeftRunLong">
                      <Node Type="Action" Operation="NOP"/>
                      <Node Type="Filter" Filter_Type="Loop" Times="9">
                        <Node Type="Action" Operation="JumpLeftRun"/>
                      </Node>
                    </Node>
                  </Node>
                  <Node Type="Sequence">
                    <Node Type="Condition" Operation="JumpableEnemyBack"/>
                    <Node Type="Sequence" Name="JumpLeftShort">
                      <Node Type="Action" Operation="NOP"/>
                      <Node Type="Filter" Filter_Type="Loop" Times="3">
                        <Node Type="Action" Operation="JumpLeft"/>
                      </Node>
                    </Node>
                  </Node>
                  <Node Type="Sequence">
                    <Node Type="Condition" Operation="NoJumpableEnemyBack"/>
                    <Node Type="Sequence" Name="JumpLeftRunLong">
                      <Node Type="Action" Operation="NOP"/>
                      <Node Type="Filter" Filter_Type="Loop" Times="9">
                        <Node Type="Action" Operation="JumpLeftRun"/>
                      </Node>
                    </Node>
                  </Node>
                  <Node Type="Action" Operation="RunLeft"/>
                </Node>
              </Node>
            </Node>
          </Node>
          <Node Type="Filter" Filter_Type="Loop" Times="4">
            <Node Type="Action" Operation="RunRight"/>
          </Node>
          <Node Type="Sequence" Name="ClimbOpeningAhead">
            <Node Type="Action" Operation="WalkToOpeningAhead"/>
            <Node Type="Filter" Filter_Type="Loop" Times="16">
              <Node Type="Action" Operation="NOP"/>
            </Node>
            <Node Type="Filter" Filter_Type="Loop" Times="2">
              <Node Type="Action" Operation="VerticalJump"/>
            </Node>
            <Node Type="Filter" Filter_Type="Loop" Times="9">
              <Node Type="Action" Operation="JumpRight"/>
            </Node>
          </Node>
          <Node Type="Condition" Operation="Failure"/>
        </Node>
      </Node>
      <Node Type="Sequence">
        <Node Type="Condition" Operation="OpeningBack"/>
        <Node Type="Condition" Operation="ObstacleHead"/>
        <Node Type="Action" Operation="JumpLeftRun"/>
        <Node Type="Sequence" Name="LeaveDeadEndAhead">
          <Node Type="Condition" Operation="DeadEndAhead"/>
          <Node Type="Filter" Filter_Type="Non">
            <Node Type="Filter" Filter_Type="Until_Fails">
              <Node Type="Sequence">
                <Node Type="Filter" Filter_Type="Non">
                  <Node Type="Selector">
                    <Node Type="Condition" Operation="IsStuck"/>
                    <Node Type="Sequence">
                      <Node Type="Condition" Operation="IsClearOfShelf"/>
                      <Node Type="Condition" Operation="OpeningAhead"/>
                    </Node>
                  </Node>
                </Node>
                <Node Type="Selector" Name="RunLeftSafe">
                  <Node Type="Sequence">
                    <Node Type="Selector">
                      <Node Type="Condition" Operation="HoleBack"/>
                      <Node Type="Condition" Operation="ObstacleBack"/>
                    </Node>
                    <Node Type="Sequence" Name="JumpLeftRunLong">
                      <Node Type="Action" Operation="NOP"/>
                      <Node Type="Filter" Filter_Type="Loop" Times="9">
                        <Node Type="Action" Operation="JumpLeftRun"/>
                      </Node>
                    </Node>
                  </Node>
                  <Node Type="Sequence">
                    <Node Type="Condition" Operation="JumpableEnemyBack"/>
                    <Node Type="Sequence" Name="JumpLeftShort">
                      <Node Type="Action" Operation="NOP"/>
                      <Node Type="Filter" Filter_Type="Loop" Times="3">
                        <Node Type="Action" Operation="JumpLeft"/>
                      </Node>
                    </Node>
                  </Node>
                  <Node Type="Sequence">
                    <Node Type="Condition" Operation="NoJumpableEnemyBack"/>
                    <Node Type="Sequence" Name="JumpLeftRunLong">
                      <Node Type="Action" Operation="NOP"/>
                      <Node Type="Filter" Filter_Type="Loop" Times="9">
                        <Node Type="Action" Operation="JumpLeftRun"/>
                      </Node>
                    </Node>
                  </Node>
                  <Node Type="Action" Operation="RunLeft"/>
                </Node>
              </Node>
            </Node>
          </Node>
          <Node Type="Filter" Filter_Type="Loop" Times="4">
            <Node Type="Action" Operation="RunRight"/>
          </Node>
          <Node Type="Sequence" Name="ClimbOpeningAhead">
            <Node Type="Action" Operation="WalkToOpeningAhead"/>
            <Node Type="Filter" Filter_Type="Loop" Times="16">
              <Node Type="Action" Operation="NOP"/>
            </Node>
            <Node Type="Filter" Filter_Type="Loop" Times="2">
              <Node Type="Action" Operation="VerticalJump"/>
            </Node>
            <Node Type="Filter" Filter_Type="Loop" Times="9">
              <Node Type="Action" Operation="JumpRight"/>
            </Node>
          </Node>
          <Node Type="Condition" Operation="Failure"/>
        </Node>
      </Node>
      <Node Type="Selector" Name="Default">
        <Node Type="Selector" Name="RunAndJump">
          <Node Type="Sequence">
            <Node Type="Selector">
              <Node Type="Condition" Operation="CanIJump"/>
              <Node Type="Filter" Filter_Type="Non">
                <Node Type="Condition" Operation="IsOnGround"/>
              </Node>
            </Node>
            <Node Type="Action" Operation="JumpRightRun"/>
          </Node>
          <Node Type="Action" Operation="RunRight"/>
        </Node>
      </Node>
    </Node>
  </Node>
</Behavior>
