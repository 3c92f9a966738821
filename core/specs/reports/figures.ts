/** A figure without the noise of summed fractions. */
export function rounded(figure: number): number {
  return Number(figure.toFixed(6));
}

/** A part of a whole, from 0 to 1; null if there is no whole. */
export function shareOf(part: number, whole: number): number | null {
  return whole > 0 ? rounded(part / whole) : null;
}

/** A share as people read it. */
export function percent(share: number | null): string {
  return share === null ? "-" : `${Math.round(share * 100)}%`;
}

/** US dollars to the cent. An amount that is less is not shown as nothing. */
export function usd(amount: number): string {
  return amount > 0 && amount < 0.005 ? "<$0.01" : `$${amount.toFixed(2)}`;
}
