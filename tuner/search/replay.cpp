#include "tuner/search/replay.h"

#include "tuner/search/table_domain.h"

namespace tunewright::inline search {

std::vector<Point> replay(const Timings& table, const ReplayPlan& plan,
                          std::span<const Timings> sources) {
  const TableDomain domain(table);
  const std::unique_ptr<Strategy> strategy =
      make_strategy(plan.strategy, domain, {plan.budget}, plan.seed, sources);
  std::vector<Point> rows;
  while (rows.size() < plan.budget) {
    const std::optional<Point> row = strategy->ask();
    if (!row) break;
    rows.push_back(*row);
    if (rows.size() % plan.batch != 0) continue;
    for (const Point asked : std::span(rows).last(plan.batch)) {
      strategy->tell(asked, table.rows[asked].time);
    }
  }
  return rows;
}

}  // namespace tunewright::inline search
