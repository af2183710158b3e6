#include <impinge/clash/check.h>
#include <impinge/report/write.h>
#include <impinge/threads/thread_pool.h>

#include <cstdio>

int main() {
  using namespace impinge;
  const Result<Mesh> corner =
      Mesh::create({{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}});
  if (!corner) return 1;
  const Model model = make_model({make_element("a", *corner), make_element("b", *corner, Pose{{0.2, 0.2, 0.2}})});
  const Result<Report> report = check(model, {}, ThreadPool());
  if (!report || !write_report("report.html", *report, model)) return 1;
  std::printf("%zu clash\n", report->clashes.size());
  return report->clashes.size() == 1 ? 0 : 1;
}
