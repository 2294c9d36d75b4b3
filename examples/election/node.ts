// An election node, written as production code would be. It knows nothing of hustings.

export interface Message {
  kind: 'ask' | 'grant';
  from: string;
  to: string;
  term: number;
}

export interface Ballot {
  term: number;
  votedFor: string | null;
}

export interface Environment {
  send(message: Message): void;
  save(ballot: Ballot): Promise<void>;
}

export class ElectionNode {
  role: 'follower' | 'candidate' | 'leader' = 'follower';
  private readonly votes = new Set<string>();

  /** After a restart, `ballot` is the last one saved. */
  constructor(
    readonly id: string,
    private readonly peers: readonly string[],
    private readonly environment: Environment,
    public ballot: Ballot = { term: 0, votedFor: null },
  ) {}

  async onTimeout(): Promise<void> {
    await this.remember({ term: this.ballot.term + 1, votedFor: this.id });
    this.role = 'candidate';
    this.votes.clear();
    for (const to of this.peers) this.environment.send({ kind: 'ask', from: this.id, to, term: this.ballot.term });
  }

  async onMessage({ kind, from, term }: Message): Promise<void> {
    if (term > this.ballot.term) {
      await this.remember({ term, votedFor: null });
      this.role = 'follower';
    }
    if (term < this.ballot.term) return;
    if (kind === 'ask') await this.considerVoting(from);
    else if (this.role === 'candidate' && 2 * (this.votes.add(from).size + 1) > this.peers.length + 1)
      this.role = 'leader';
  }

  protected async remember(ballot: Ballot): Promise<void> {
    await this.environment.save(ballot);
    this.ballot = ballot;
  }

  private async considerVoting(candidate: string): Promise<void> {
    const { term, votedFor } = this.ballot;
    if (votedFor !== null && votedFor !== candidate) return;
    await this.remember({ term, votedFor: candidate });
    this.environment.send({ kind: 'grant', from: this.id, to: candidate, term });
  }
}
