import { type Ballot, ElectionNode } from './node.js';

/** The same node, "optimised" to write to disk only when the term changes. A restart then forgets a vote. */
export class FaultyNode extends ElectionNode {
  protected override async remember(ballot: Ballot): Promise<void> {
    if (ballot.term === this.ballot.term) this.ballot = ballot;
    else await super.remember(ballot);
  }
}
