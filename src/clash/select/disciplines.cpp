#include "impinge/clash/disciplines.h"

#include "clash/select/roles.h"
#include "impinge/clash/names.h"
#include "impinge/clash/rule.h"

namespace impinge {

std::vector<Discipline> disciplines_of(const Model& model, const Executor& executor) {
  std::vector<Discipline> disciplines;
  for (const detail::ElementRole& role : detail::roles_in(model, executor)) disciplines.push_back(role.discipline);
  return disciplines;
}

std::vector<Rule> discipline_rules() {
  using enum Discipline;
  const auto title = [](Discipline discipline) {
    std::string name(name_of(discipline));
    name.front() = static_cast<char>(name.front() - 'a' + 'A');
    return name;
  };
  // Ducts and pipes are hard to lead around an obstacle.
  const auto is_rigid = [](Discipline discipline) { return discipline == ventilation || discipline == piping; };
  std::vector<Rule> rules;
  const auto add = [&](Discipline a, Discipline b, Severity severity) {
    Rule& rule = rules.emplace_back(Rule{title(a) + " / " + title(b), {{.disciplines = {a}}}});
    if (a != b) rule.b = Selection{{.disciplines = {b}}};
    rule.severity = severity;
    rule.warn_if_empty = false;
  };
  for (const Discipline a : {ventilation, piping, electrical, other_services, unknown}) {
    add(a, structure, is_rigid(a) ? Severity::critical : Severity::high);
    add(a, architecture, is_rigid(a) ? Severity::medium : Severity::low);
    for (const Discipline b : {ventilation, piping, electrical, other_services, unknown}) {
      if (b >= a)
        add(a, b, is_rigid(a) && is_rigid(b) ? Severity::high : a == unknown ? Severity::low : Severity::medium);
    }
  }
  return rules;
}

}  // namespace impinge
