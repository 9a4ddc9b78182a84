/** A place where secrets are kept. */
export interface SecretStore {
  /** Never asks the person to unlock anything. */
  names(): string[];
  get(name: string): Promise<string | undefined>;
  set(name: string, value: string): Promise<void>;
  remove(name: string): Promise<void>;
}
