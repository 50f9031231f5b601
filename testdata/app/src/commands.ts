import { exec, execFile } from 'child_process';
import { promisify } from 'util';

const execAsync = promisify(exec);

export function run(command: string): Promise<string> {
  return new Promise((resolve, reject) => {
    exec(command, { timeout: 5000 }, (error, stdout) => (error ? reject(error) : resolve(stdout.trim())));
  });
}

export function commandFor(program: string, ...flags: string[]) {
  return async (target: string) => {
    const { stdout } = await execAsync([program, ...flags, target].join(' '));
    return stdout;
  };
}

export enum JobState {
  Waiting,
  Running,
  Done,
}

interface Job {
  tool: string;
  state: JobState;
}

export class JobQueue {
  private jobs: Job[] = [];
  private finished = 0;

  constructor(private readonly report: (done: number) => void) {}

  get size(): number {
    return this.jobs.length;
  }

  add(tool: string): void {
    this.jobs.push({ tool, state: JobState.Waiting });
    setImmediate(() => this.drain());
  }

  private drain(): void {
    for (const job of this.jobs) {
      if (job.state !== JobState.Waiting) continue;
      job.state = JobState.Running;
      execFile(job.tool, ['--batch'], () => {
        job.state = JobState.Done;
        this.report(++this.finished);
      });
    }
  }
}
