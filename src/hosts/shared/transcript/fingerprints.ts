/** 64 bits that stand for a text. */
export type Fingerprint = readonly [number, number];

export const INITIAL_FINGERPRINT: Fingerprint = [0x811c9dc5, 0x2545f491];

/** The fingerprint of `text`, or of all that `before` stands for followed by `text`. */
export function fingerprint(text: string, before: Fingerprint = INITIAL_FINGERPRINT): Fingerprint {
  let [high, low] = before;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    high = Math.imul(high ^ unit, 0x9e3779b1);
    high ^= high >>> 15;
    low = Math.imul(low + unit, 0x85ebca77);
    low ^= low >>> 13;
  }
  return [high | 0, low | 0];
}

/** A set of texts that keeps only their fingerprints: a million of them take 16 MB. */
export class FingerprintSet {
  /** Pairs, by open addressing. A second half of zero marks an empty slot. */
  private slots = new Int32Array(256);
  private size = 0;

  has(text: string): boolean {
    const [high, low] = fingerprint(text);
    return this.slots[this.slotFor(high, low || 1) + 1] !== 0;
  }

  /** False if it was there already. */
  add(text: string): boolean {
    const [high, low] = fingerprint(text);
    if (!this.put(high, low || 1)) return false;
    this.size++;
    if (this.size * 3 > this.slots.length) this.grow();
    return true;
  }

  private slotFor(high: number, low: number): number {
    const { slots } = this;
    const mask = slots.length - 2;
    let slot = high & mask;
    while (slots[slot + 1] !== 0 && (slots[slot] !== high || slots[slot + 1] !== low)) slot = (slot + 2) & mask;
    return slot;
  }

  private put(high: number, low: number): boolean {
    const slot = this.slotFor(high, low);
    if (this.slots[slot + 1] !== 0) return false;
    this.slots[slot] = high;
    this.slots[slot + 1] = low;
    return true;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(old.length * 2);
    for (let slot = 0; slot < old.length; slot += 2) {
      const low = old[slot + 1];
      if (low) this.put(old[slot] ?? 0, low);
    }
  }
}
