/** An account at the stand-in provider: its allowance, and how its login is known. */

export const WINDOW_MINUTES = { "5h": 300, "7d": 10_080, "30d": 43_200 } as const;
export type WindowName = keyof typeof WINDOW_MINUTES;

export interface Share {
  readonly window: WindowName;
  readonly usedPercent: number;
  /** Epoch seconds. */
  readonly resetAt: number;
}

export const tokenOf = (account: string): string => `made-up-${account}`;

/** The account that a request's credential belongs to. */
export const accountOf = (credential: string): string | undefined => /made-up-([\w-]+)/.exec(credential)?.[1];

const epoch = (): number => Date.now() / 1000;

export class Account {
  /** The percent that each response adds to every window. */
  rise = 0;
  /** Whether it refuses a conversation that another account began. */
  refusesHistory = false;
  private readonly windows = new Map<WindowName, Share>();

  constructor(readonly name: string) {
    this.set("5h", 0).set("7d", 0);
  }

  /** A window keeps its reset unless one is given. At its reset it returns to 0, and at 100 requests are refused. */
  set(window: WindowName, usedPercent: number, resetInSeconds?: number): this {
    const kept = resetInSeconds === undefined ? this.windows.get(window)?.resetAt : undefined;
    const resetAt = kept ?? Math.ceil(epoch() + (resetInSeconds ?? WINDOW_MINUTES[window] * 30));
    this.windows.set(window, { window, usedPercent, resetAt });
    return this;
  }

  /** Leaves it with no window, so that responses carry no share until one is set. */
  dropWindows(): this {
    this.windows.clear();
    return this;
  }

  shares(): Share[] {
    for (const { window, resetAt } of this.windows.values()) {
      if (resetAt <= epoch()) this.set(window, 0, WINDOW_MINUTES[window] * 60);
    }
    return [...this.windows.values()];
  }

  used(window: WindowName): number | undefined {
    return this.shares().find((share) => share.window === window)?.usedPercent;
  }

  /** The window that refuses requests, if one does. */
  spent(): Share | undefined {
    return this.shares().findLast((share) => share.usedPercent >= 100);
  }

  charge(): void {
    for (const { window, usedPercent } of this.shares()) this.set(window, usedPercent + this.rise);
  }
}
