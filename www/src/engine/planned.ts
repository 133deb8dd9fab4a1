// What the search of a bundle found: traces to read, and files that it refused.
import { Refused } from "./failure.ts";
import type { Job, Planned } from "./protocol.ts";

export const isJob = (planned: Planned): planned is Job => "ticket" in planned;

export const nameOf = (planned: Planned): string =>
  isJob(planned) ? planned.ticket.name : planned.name;

/** The trace of that name, or with no name the first. Throws if it is not there, or was refused. */
export function jobNamed(name: string | null, traces: Planned[]): Job {
  const planned = traces.find((each) => name === null || nameOf(each) === name);
  if (!planned) throw new Error(`it holds no trace named ${name}`);
  if (!isJob(planned)) throw new Error(`${planned.name}: ${new Refused(planned.refusal).message}`);
  return planned;
}
