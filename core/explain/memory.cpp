#include "explain/account.hpp"
#include "explain/queries.hpp"
#include "scene/race.hpp"

namespace descent::queries {

Reply memory(Race& race, const Field& request) {
  Run& run = race.run(request);
  const int longest = affordable(workOfStep(run.problem(), run.spec()), 100, 1, 40);
  const int last = readStep(request, run);
  Runner<1> runner = run.rewindTo(std::max(0, last + 1 - longest));
  Vector inBuffer;
  Vector inStep;
  for (int index = runner.stepsTaken(); index <= last; ++index) {
    Trace trace;
    runner.advance(trace);
    const Note* note = trace.find(Role::Memory);
    if (note == nullptr) {
      break;
    }
    std::array<double, 5> numbers{};
    std::ranges::copy(note->values, numbers.begin());
    const auto [carry, gain, now, fresh, earlier] = numbers;
    inStep = scaled(now * carry + earlier, inBuffer);
    inStep.insert(inStep.begin(), now * gain + fresh);
    inBuffer = scaled(carry, inBuffer);
    inBuffer.insert(inBuffer.begin(), gain);
  }
  Reply reply;
  reply.fields["total"] = std::accumulate(inStep.begin(), inStep.end(), 0.0);
  reply.add("weights", std::move(inStep));
  return reply;
}

} // namespace descent::queries
