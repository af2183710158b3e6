#pragma once

#include <string>
#include <vector>

#include "bcf/topic.h"
#include "impinge/report/bcf.h"
#include "picture/snapshot_scene.h"

// The XML files of a BCF archive.
namespace impinge {

std::string bcf_version_xml(BcfVersion version);

/// The statuses, labels and the like that the topics use. Only version 3.0 has it.
std::string bcf_extensions_xml(const std::vector<BcfTopic>& topics, const BcfOptions& options);

/// `options` must have a time and an author.
std::string bcf_markup_xml(const BcfTopic& topic, const BcfOptions& options);

std::string bcf_viewpoint_xml(const BcfTopic& topic, const Model& model, const GroupSides& sides,
                              const SnapshotCamera& camera, BcfVersion version);

}  // namespace impinge
