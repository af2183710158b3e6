const formats = [0, 1, 2, 3].map((digits) => new Intl.NumberFormat("en", { maximumFractionDigits: digits }));

export function decimal(value: number, digits = 0): string {
  return formats[digits].format(value);
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${decimal(count)} ${count === 1 ? one : many}`;
}

/**
 * Metres as a figure in millimetres, to a tenth, or finer below one. Round a bound outward with `Math.floor` or
 * `Math.ceil`, so that it stays true.
 */
export function inMillimetres(metres: number, round: (value: number) => number = Math.round): string {
  const digits = Math.abs(metres) < 1e-3 ? 3 : 1;
  const units = metres * 10 ** (3 + digits);
  // A figure that is whole but for its last bits must not be pushed to the next.
  const whole = Math.abs(units - Math.round(units)) < 1e-4 ? Math.round(units) : round(units);
  return decimal(whole / 10 ** digits, digits).replace(/^-0$/, "0");
}

export function length(metres: number): string {
  return `${inMillimetres(metres)} mm`;
}

export function volume(cubicMetres: number): string {
  const units = [[1, "m³"], [1e-3, "L"], [1e-6, "cm³"]] as const;
  const [size, unit] = units.find(([least]) => cubicMetres >= least) ?? [1e-9, "mm³"];
  const value = cubicMetres / size;
  return `${decimal(value, value < 1 ? 3 : value < 10 ? 2 : value < 100 ? 1 : 0)} ${unit}`;
}
