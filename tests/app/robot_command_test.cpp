#include <gtest/gtest.h>

#include "app/program.h"

namespace impinge::testing {
namespace {

class RobotCommand : public ::testing::Test {
 protected:
  RobotCommand() { std::filesystem::copy(IMPINGE_SOURCE_DIR "/examples/robot", folder / ""); }

  Outcome robot(const std::string& arguments) const {
    return run_program(folder, "robot arm.urdf --srdf arm.srdf " + arguments);
  }

  ScratchFolder folder;
};

TEST_F(RobotCommand, APathThatHitsFailsTheGateAndIsStillWritten) {
  const Outcome hit = robot("--scene cell.json --path straight.csv --fail-on hit -o out.json -o out.html");
  EXPECT_EQ(hit.status, 1);
  EXPECT_TRUE(mentions(hit.out, "1 of 2 segments proven free"));
  EXPECT_TRUE(mentions(*read_file(folder / "out.json"), R"("b":"screen")"));
  EXPECT_TRUE(std::filesystem::exists(folder / "out.html"));
  EXPECT_EQ(robot("--scene cell.json --states straight.csv --fail-on hit").status, 0);
  EXPECT_EQ(robot("--scene cell.json --states straight.csv --fail-on hit --clearance 1m").status, 1);
  EXPECT_EQ(robot("--scene cell.json --path straight.csv --fail-on hit --at -0.1,0,0,0,0,3.14").status, 0);
}

TEST_F(RobotCommand, AMeshFileMayBeARoom) {
  folder.write("room.obj",
               "o room\nv -9000 -9000 -10\nv 9000 -9000 -10\nv 0 9000 -10\nv 0 0 9000\n"
               "f 1 2 3\nf 1 4 2\nf 2 4 3\nf 3 4 1\n");
  EXPECT_TRUE(mentions(robot("--scene room.obj --units mm --path straight.csv").out, "2 of 2 segments proven free"));
}

TEST_F(RobotCommand, SaysWhatIsWrongOrNotChecked) {
  EXPECT_TRUE(mentions(robot("").err, "--states or --path"));
  EXPECT_TRUE(mentions(robot("--states straight.csv --base planar").err, "no column for base/x"));
  EXPECT_EQ(robot("--scene cell.json --states straight.csv -o cell.json").status, 2);
  EXPECT_TRUE(mentions(robot("--states straight.csv --at 0,0,0 --at 1,1,0").err, "only once"));

  const std::string table = *read_file(folder / "straight.csv");
  folder.write("degrees.csv", with_replaced(table, "1.3", "75"));
  EXPECT_TRUE(mentions(robot("--states degrees.csv").err, R"("elbow" is 75 in state 2, beyond its limits)"));
  folder.write("mimic.csv", with_replaced(table, "grip", "grip_right"));
  EXPECT_TRUE(mentions(robot("--states mimic.csv").err, R"(joint "grip_right" mimics "grip")"));

  folder.write("arm.urdf", with_replaced(*read_file(folder / "arm.urdf"), "</robot>", R"(<link name="tool"/>
    <joint name="mount" type="fixed"><parent link="hand"/><child link="tool"/></joint></robot>)"));
  EXPECT_TRUE(mentions(robot("--states straight.csv").out, "1 link not checked"));
}

}  // namespace
}  // namespace impinge::testing
