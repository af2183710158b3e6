// Hulls come from Qhull: Barber, Dobkin and Huhdanpaa, "The Quickhull algorithm for convex hulls", 1996.

#include "shape/qhull.h"

#ifdef IMPINGE_WITHOUT_QHULL

impinge::Result<std::vector<impinge::TriangleIndices>> impinge::detail::qhull_triangles(const std::vector<double>&) {
  return Error{"this build cannot make hulls: it was configured with IMPINGE_QHULL=OFF", ErrorCode::unsupported};
}

#else

#include <libqhull_r/libqhull_r.h>

#include <cstdio>
#include <memory>
#include <string>

namespace impinge::detail {
namespace {

#ifdef _WIN32
constexpr const char* null_device = "NUL";
#else
constexpr const char* null_device = "/dev/null";
#endif

/// Empty if Qhull fails.
std::vector<TriangleIndices> run_qhull(std::vector<double> coordinates, std::string command) {
  // Without a stream of its own, Qhull reports on standard error.
  std::FILE* const messages = std::fopen(null_device, "w");
  const auto state = std::make_unique<qhT>();
  qhT* const qh = state.get();
  qh_zero(qh, messages);
  std::vector<TriangleIndices> triangles;
  const int count = static_cast<int>(coordinates.size() / 3);
  if (qh_new_qhull(qh, 3, count, coordinates.data(), False, command.data(), nullptr, messages) == 0) {
    for (const facetT* facet = qh->facet_list; facet != nullptr && facet->next != nullptr; facet = facet->next) {
      const auto corner = [&](int i) {
        return static_cast<std::uint32_t>(qh_pointid(qh, SETelemt_(facet->vertices, i, vertexT)->point));
      };
      triangles.push_back({corner(facet->toporient ? 0 : 1), corner(facet->toporient ? 1 : 0), corner(2)});
    }
  }
  qh_freeqhull(qh, False);
  int blocks_left = 0;
  int bytes_left = 0;
  qh_memfreeshort(qh, &blocks_left, &bytes_left);
  if (messages != nullptr) std::fclose(messages);
  return triangles;
}

}  // namespace

Result<std::vector<TriangleIndices>> qhull_triangles(const std::vector<double>& coordinates) {
  std::vector<TriangleIndices> triangles = run_qhull(coordinates, "qhull Qt Pp");
  if (triangles.empty()) triangles = run_qhull(coordinates, "qhull QJ Pp");
  if (triangles.empty()) return Error{"the hull of the points could not be built", ErrorCode::unsupported};
  return triangles;
}

}  // namespace impinge::detail

#endif
