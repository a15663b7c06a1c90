import ts from 'typescript';
import { isUiFramework } from '../../symbols/setting/frameworks.ts';

import { labelOf, packageDeclaring, type Checked, type Draft } from './draft.ts';
import { isInPlace } from './in-place.ts';
import { optionCandidates } from './unknown-option.ts';

/** Between them they have the attributes that people put on a component for its root element. */
const ELEMENTS = ['a', 'button', 'form', 'img', 'input', 'label', 'svg', 'td', 'textarea', 'video'];

/** In a Vue file as the compiler reads it, a component's attributes are the argument of a generated function. */
const isGivenToComponent = ({ parent }: ts.Node) =>
  ts.isCallExpression(parent) && /^__VLS_\d+$/.test(parent.expression.getText());

function attributesOfElements({ checker, nodes }: Checked) {
  const table = nodes.find((node) => ts.isIdentifier(node) && node.text === '__VLS_intrinsics');
  const elements = ELEMENTS.flatMap(
    (name) => (table && checker.getTypeAtLocation(table).getProperty(name)) ?? [],
  );
  return new Set(
    elements.flatMap((element) =>
      checker
        .getTypeOfSymbol(element)
        .getProperties()
        .map(({ name }) => name.toLowerCase()),
    ),
  );
}

/**
 * Vue passes an attribute that is no prop on to the component's root element, so neither its types nor a
 * run object to an invented one. It may be meant for a style sheet or an inner component, so it does not refute.
 */
export function checkTemplateProps(checked: Checked): Draft[] {
  const { checker, env, nodes, rendition } = checked;
  if (!rendition.path.endsWith('.vue') || isInPlace(checked)) return [];
  const ofElements = attributesOfElements(checked);
  return nodes
    .filter(ts.isObjectLiteralExpression)
    .filter(isGivenToComponent)
    .flatMap((attributes) => {
      const props = checker.getContextualType(attributes)?.getNonNullableType().getProperties() ?? [];
      const holder = props
        .map(({ declarations }) => packageDeclaring(declarations?.[0]))
        .find((name) => name && !isUiFramework(name) && !name.startsWith('@vue/'));
      return attributes.properties.filter(ts.isPropertyAssignment).flatMap(({ name }): Draft | [] => {
        const symbol = 'text' in name ? name.text : '';
        const isKnown = props.some((prop) => prop.name === symbol) || ofElements.has(symbol.toLowerCase());
        if (!holder || !symbol || isKnown || /^(data|aria|on)[A-Z]|Modifiers$|[-:]/.test(symbol)) return [];
        const detail = `the component from ${labelOf(env, holder)} does not declare it, so Vue sets it as an attribute.`;
        return {
          kind: 'unknown-prop',
          node: name,
          symbol,
          detail,
          candidates: (clues) => optionCandidates(checked, name, symbol, props, clues),
        };
      });
    });
}
