import { WEAPONS, type Weapon } from "./weapons.js";

export interface ToolbarActions {
  open(sample: string): void;
  reset(): void;
}

export function element<Kind extends HTMLElement>(selector: string, Class: new () => Kind): Kind {
  const found = document.querySelector(selector);
  if (!(found instanceof Class)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** Turns `town-block` into `Town block`. */
function titleOf(sample: string): string {
  return sample.charAt(0).toUpperCase() + sample.slice(1).replaceAll("-", " ");
}

/** The choice of sample and weapon, the reset button, and their keys. */
export class Toolbar {
  weapon: Weapon = WEAPONS[0];
  readonly #buttons: HTMLButtonElement[];

  constructor(samples: readonly string[], first: string, actions: ToolbarActions) {
    const select = element("#sample", HTMLSelectElement);
    select.append(...samples.map((sample) => new Option(titleOf(sample), sample, false, sample === first)));
    select.addEventListener("change", () => actions.open(select.value));
    element("#reset", HTMLButtonElement).addEventListener("click", () => actions.reset());

    this.#buttons = WEAPONS.map((weapon, place) => {
      const button = document.createElement("button");
      button.role = "radio";
      button.textContent = weapon.name;
      button.title = `${weapon.name} (${place + 1})`;
      button.addEventListener("click", () => this.#choose(weapon));
      return button;
    });
    element("#weapons", HTMLDivElement).append(...this.#buttons);
    this.#choose(this.weapon);

    addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (ctrlKey || metaKey) return;
      const weapon = WEAPONS[Number(key) - 1];
      if (weapon) this.#choose(weapon);
      if (key.toLowerCase() === "r") actions.reset();
    });
  }

  #choose(weapon: Weapon): void {
    this.weapon = weapon;
    this.#buttons.forEach((button, place) => {
      button.ariaChecked = String(WEAPONS[place] === weapon);
    });
  }
}
