/** A fault in a turn costs one hook, and one in the other areas several commands, so those get fewer. */
export const AREAS = {
  turns: { share: 0.89, faultsPerRound: 100 },
  move: { share: 0.04, faultsPerRound: 25 },
  purge: { share: 0.04, faultsPerRound: 25 },
  sync: { share: 0.03, faultsPerRound: 25 },
};

/** The areas are interleaved, so that a run that is stopped early has tried them all. */
export function planRounds(faults) {
  let [shareSoFar, planned] = [0, 0];
  const rounds = Object.entries(AREAS).flatMap(([area, { share, faultsPerRound }]) => {
    shareSoFar += share;
    const total = Math.round(faults * shareSoFar) - planned;
    planned += total;
    return Array.from({ length: Math.ceil(total / faultsPerRound) }, (_, index) => ({
      area,
      number: index + 1,
      faults: Math.min(faultsPerRound, total - index * faultsPerRound),
      position: (index * faultsPerRound) / total,
    }));
  });
  return rounds.sort((a, b) => a.position - b.position);
}
