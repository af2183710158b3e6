<?xml version="1.0"?>
<!-- A six-axis arm with a parallel gripper. With every joint at 0 it points straight up. -->
<robot name="arm">
  <link name="base">
    <inertial><origin xyz="0 0 0.05"/><mass value="4"/><inertia ixx="0.01" iyy="0.01" izz="0.013" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 0.05"/><geometry><cylinder radius="0.08" length="0.1"/></geometry></collision>
  </link>
  <link name="turret">
    <inertial><origin xyz="0 0 0.08"/><mass value="3"/><inertia ixx="0.008" iyy="0.008" izz="0.006" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 0.06"/><geometry><cylinder radius="0.06" length="0.12"/></geometry></collision>
    <collision><origin xyz="0 0 0.12" rpy="1.5707963267948966 0 0"/><geometry><cylinder radius="0.06" length="0.14"/></geometry></collision>
  </link>
  <link name="upper_arm">
    <inertial><origin xyz="0 0 0.2"/><mass value="3"/><inertia ixx="0.045" iyy="0.045" izz="0.003" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 0.2"/><geometry><box size="0.07 0.08 0.4"/></geometry></collision>
    <collision><origin xyz="0 0 0.4" rpy="1.5707963267948966 0 0"/><geometry><cylinder radius="0.05" length="0.11"/></geometry></collision>
  </link>
  <link name="forearm">
    <inertial><origin xyz="0 0 0.07"/><mass value="1.2"/><inertia ixx="0.003" iyy="0.003" izz="0.001" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 0.075"/><geometry><cylinder radius="0.038" length="0.15"/></geometry></collision>
  </link>
  <link name="tube">
    <inertial><origin xyz="0 0 0.12"/><mass value="1"/><inertia ixx="0.004" iyy="0.004" izz="0.0006" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 0.1"/><geometry><cylinder radius="0.03" length="0.2"/></geometry></collision>
    <collision><origin xyz="0 0 0.2" rpy="1.5707963267948966 0 0"/><geometry><cylinder radius="0.036" length="0.08"/></geometry></collision>
  </link>
  <link name="wrist">
    <inertial><origin xyz="0 0 0.04"/><mass value="0.5"/><inertia ixx="0.0004" iyy="0.0004" izz="0.0002" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 0.04"/><geometry><cylinder radius="0.028" length="0.08"/></geometry></collision>
  </link>
  <link name="hand">
    <inertial><origin xyz="0 0 0.02"/><mass value="0.6"/><inertia ixx="0.001" iyy="0.0002" izz="0.0011" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 0.02"/><geometry><box size="0.05 0.14 0.04"/></geometry></collision>
  </link>
  <link name="left_finger">
    <inertial><origin xyz="0 0 0.045"/><mass value="0.05"/><inertia ixx="3.42e-05" iyy="3.75e-05" izz="4.2e-06" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0.005 0.045"/><geometry><box size="0.03 0.01 0.09"/></geometry></collision>
  </link>
  <link name="right_finger">
    <inertial><origin xyz="0 0 0.045"/><mass value="0.05"/><inertia ixx="3.42e-05" iyy="3.75e-05" izz="4.2e-06" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 -0.005 0.045"/><geometry><box size="0.03 0.01 0.09"/></geometry></collision>
  </link>

  <joint name="waist" type="revolute">
    <parent link="base"/><child link="turret"/><origin xyz="0 0 0.1"/><axis xyz="0 0 1"/>
    <limit lower="-3.1" upper="3.1" effort="100" velocity="2"/>
  </joint>
  <joint name="shoulder" type="revolute">
    <parent link="turret"/><child link="upper_arm"/><origin xyz="0 0 0.12"/><axis xyz="0 1 0"/>
    <limit lower="-1.8" upper="1.8" effort="100" velocity="2"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/><child link="forearm"/><origin xyz="0 0 0.4"/><axis xyz="0 1 0"/>
    <limit lower="-2.5" upper="2.5" effort="60" velocity="2"/>
  </joint>
  <joint name="twist" type="revolute">
    <parent link="forearm"/><child link="tube"/><origin xyz="0 0 0.15"/><axis xyz="0 0 1"/>
    <limit lower="-3.1" upper="3.1" effort="20" velocity="3"/>
  </joint>
  <joint name="bend" type="revolute">
    <parent link="tube"/><child link="wrist"/><origin xyz="0 0 0.2"/><axis xyz="0 1 0"/>
    <limit lower="-2" upper="2" effort="20" velocity="3"/>
  </joint>
  <joint name="roll" type="revolute">
    <parent link="wrist"/><child link="hand"/><origin xyz="0 0 0.08"/><axis xyz="0 0 1"/>
    <limit lower="-3.1" upper="3.1" effort="10" velocity="3"/>
  </joint>
  <joint name="grip" type="prismatic">
    <parent link="hand"/><child link="left_finger"/><origin xyz="0 0 0.04"/><axis xyz="0 1 0"/>
    <limit lower="0" upper="0.06" effort="20" velocity="0.1"/>
  </joint>
  <joint name="grip_right" type="prismatic">
    <parent link="hand"/><child link="right_finger"/><origin xyz="0 0 0.04"/><axis xyz="0 -1 0"/>
    <limit lower="0" upper="0.06" effort="20" velocity="0.1"/><mimic joint="grip"/>
  </joint>
</robot>
