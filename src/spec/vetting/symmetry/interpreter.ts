// Proves from its source that a test treats symmetric ids alike, by running it on abstract values. It knows the forms
// in which invariants are mostly written. Any other ends the proof, and the engine then tries every renaming instead.
import type { AnyNode, CallExpression, ForOfStatement, Function as FunctionNode, NewExpression } from 'acorn';
import { refuse } from '../../arguments.js';
import { additionsNamed, isBuiltInMethod } from '../built-ins.js';
import { type Closure, closureOf, type Func, isReference, propertyOf } from '../closures.js';
import { isCounter, isFunction, keyName, namedByTool, outerPath, unwrap, type Variable } from '../syntax.js';
import { type Abstract, type Abstraction, anyOf, container, contentsOf, list, Unproved, unproved } from './abstract.js';
import {
  BY_ORDER,
  binary,
  builtIn,
  inOrder,
  isUnordered,
  itemsOf,
  METHODS,
  nameless,
  number,
  POSITION,
  primitive,
} from './operations.js';

const MAX_CALLS = 5000;
const MAX_DEPTH = 50;

/** One call of a function. */
interface Frame {
  closure: Closure;
  variables: Map<Variable, Abstract>;
  parent?: Frame;
  returned: Abstract[];
  /** While a loop is open: what it counts and returns. */
  loop?: { tallies: Set<Variable>; exits: Set<unknown> } | undefined;
}

class Interpreter {
  #calls = 0;
  #depth = 0;

  constructor(private readonly abstraction: Abstraction) {}

  /** An outer value. An object stays as it is until more than one named property of it is needed. */
  lift(value: unknown): Abstract {
    if (typeof value !== 'function')
      return isReference(value) ? { outer: value } : this.abstraction.constant(value ?? null);
    const closure = closureOf(value as Func);
    if (!closure) return { call: builtIn(value as Func), outer: value };
    const { syntax, looseIterators } = closure.source;
    if (looseIterators.length > 0) unproved('keeps an iterator');
    return this.#function(syntax.root, { closure, variables: new Map(), returned: [] });
  }

  #function(node: AnyNode, parent: Frame): Abstract {
    if (!isFunction(node)) return unproved('uses a class');
    return {
      call: (args) => {
        if (++this.#calls > MAX_CALLS || ++this.#depth > MAX_DEPTH) unproved('is recursive, or very long');
        const frame: Frame = { closure: parent.closure, variables: new Map(), parent, returned: [] };
        for (const [at, param] of node.params.entries()) {
          const given = args[at];
          if (param.type !== 'AssignmentPattern' || (given && !given.call)) this.#bind(param, given ?? {}, frame);
          else this.#bind(param.left, given ?? this.#evaluate(param.right, frame), frame);
        }
        if (node.expression) frame.returned.push(this.#evaluate(node.body, frame));
        else this.#run(node.body, frame);
        this.#depth--;
        return frame.returned.length === 1 ? frame.returned[0]! : anyOf(frame.returned.map((each) => this.#open(each)));
      },
    };
  }

  #open(value: Abstract): Abstract {
    return value.outer && !value.call ? this.abstraction.constant(value.outer) : value;
  }

  #value(node: AnyNode, frame: Frame): Abstract {
    return this.#open(this.#evaluate(node, frame));
  }

  #bind(pattern: AnyNode, value: Abstract, frame: Frame): void {
    if (pattern.type === 'Identifier')
      return void frame.variables.set(frame.closure.source.syntax.variables.get(pattern)!, value);
    if (value === POSITION) unproved(BY_ORDER);
    if (pattern.type === 'AssignmentPattern')
      return this.#bind(pattern.left, anyOf([this.#open(value), this.#value(pattern.right, frame)]), frame);
    if (pattern.type === 'ObjectPattern') {
      for (const each of pattern.properties) {
        const name = keyName(each) ?? unproved('has a pattern with a rest or a computed key');
        this.#bind((each as { value: AnyNode }).value, this.#property(value, name), frame);
      }
    } else if (pattern.type === 'ArrayPattern') {
      const array = inOrder(this.#open(value));
      for (const [at, each] of pattern.elements.entries())
        if (each) this.#bind(each, this.#property(array, `${at}`), frame);
    } else unproved('has a pattern with a rest');
  }

  #property(owner: Abstract, name: string): Abstract {
    if (this.abstraction.isId(name)) unproved('names an id');
    const isIndex = /^\d+$/.test(name);
    if (owner.outer && !isIndex && name !== 'size')
      return this.lift((propertyOf(owner.outer, name) ?? unproved('uses a getter')).value);
    const value = nameless(this.#open(owner));
    const isSize = name === 'length' || name === 'size';
    if (value.call || (!isIndex && !isSize && value.kinds && !value.kinds.has('record')))
      unproved(`reads "${name}" of something that is no record`);
    if (!isIndex) return value.fields?.get(name) ?? {};
    if (value.shuffled || value.text) unproved(BY_ORDER);
    return anyOf([value.fields?.get(name), value.items]);
  }

  #variable(node: AnyNode, frame: Frame): Abstract {
    const variable = frame.closure.source.syntax.variables.get(node)!;
    for (let each: Frame | undefined = frame; each; each = each.parent) {
      const value = each.variables.get(variable);
      if (value === POSITION || each.loop?.tallies.has(variable)) unproved(BY_ORDER);
      if (value) return value;
    }
    return unproved('uses a variable before it is declared');
  }

  #evaluate(node: AnyNode, frame: Frame): Abstract {
    const path = outerPath(node, frame.closure.source.syntax);
    if (path)
      return path
        .slice(1)
        .reduce((owner, name) => this.#property(owner, name), this.lift(frame.closure.find([path[0]!]).value));
    if (isCounter(node)) return {};
    const named = namedByTool(node);
    if (named) return this.#evaluate(named, frame);
    if (isFunction(node)) return this.#function(node, frame);
    const read = (part: AnyNode): Abstract => this.#value(part, frame);
    switch (node.type) {
      case 'Identifier':
        return this.#variable(node, frame);
      case 'Literal':
        return this.abstraction.isId(node.value) ? unproved('names an id') : this.abstraction.constant(node.value);
      case 'ChainExpression':
        return this.#evaluate(node.expression, frame);
      case 'SequenceExpression':
        return node.expressions.map((each) => this.#evaluate(each, frame)).at(-1)!;
      case 'ConditionalExpression':
        return read(node.test) && anyOf([read(node.consequent), read(node.alternate)]);
      case 'LogicalExpression':
        return anyOf([read(node.left), read(node.right)]);
      case 'BinaryExpression':
        return binary(node.operator, read(node.left), read(node.right));
      case 'UnaryExpression': {
        if (node.operator === 'delete') break;
        const operand = read(node.argument);
        return node.operator === '!' || node.operator === 'void'
          ? {}
          : node.operator === 'typeof'
            ? { text: true }
            : number(operand);
      }
      case 'MemberExpression': {
        const name = keyName(node);
        if (name !== undefined) return this.#property(this.#evaluate(node.object, frame), name);
        const owner = nameless(read(node.object));
        return owner.shuffled || owner.text ? unproved(BY_ORDER) : primitive(read(node.property)) && contentsOf(owner);
      }
      case 'ArrayExpression': {
        const { values, isShuffled } = this.#spread(node.elements, frame);
        return list(anyOf(values.map((each) => this.#open(each))), isShuffled);
      }
      case 'ObjectExpression': {
        const fields = node.properties.map((each): [string, Abstract] => {
          const name = keyName(each);
          if (name === undefined || this.abstraction.isId(name)) unproved('builds an object with a computed key');
          return [name, anyOf([read((each as { value: AnyNode }).value)])];
        });
        return container('record', { fields: new Map(fields) });
      }
      case 'CallExpression':
      case 'NewExpression':
        return this.#call(node, frame);
    }
    return unproved(node.type === 'TemplateLiteral' ? 'builds a string' : `has a ${node.type}`);
  }

  #spread(parts: readonly (AnyNode | null)[], frame: Frame): { values: Abstract[]; isShuffled: boolean } {
    let isShuffled = false;
    const values = parts.map((part) => {
      if (part?.type !== 'SpreadElement') return part ? this.#evaluate(part, frame) : {};
      const spread = this.#value(part.argument, frame);
      isShuffled ||= isUnordered(spread);
      return itemsOf(spread);
    });
    return { values, isShuffled };
  }

  #call(node: CallExpression | NewExpression, frame: Frame): Abstract {
    const { syntax } = frame.closure.source;
    const callee = unwrap(node.callee);
    const name = callee.type === 'MemberExpression' ? keyName(callee) : undefined;
    // Our own complaint about a wrong argument ends the run, as reading a field of `undefined` does.
    const path = outerPath(callee, syntax);
    if (path && frame.closure.find(path).value === refuse) return {};
    const hasSpread = node.arguments.some(({ type }) => type === 'SpreadElement');
    if (hasSpread && !/^Math,(max|min)$/.test(`${path}`)) unproved('spreads arguments');
    const args = (): Abstract[] => this.#spread(node.arguments, frame).values;
    const opened = (): Abstract[] => args().map((each) => this.#open(each));

    let called: Abstract;
    if (callee.type === 'MemberExpression' && name !== undefined) {
      const owner = this.#evaluate(callee.object, frame);
      if (owner.call && !owner.outer) unproved('calls a property of a function');
      if (!owner.outer || isBuiltInMethod(propertyOf(owner.outer, name)?.value as Func)) {
        if (additionsNamed(name).length > 0) unproved(`calls a ${name}() that was added to a built-in class`);
        if (name === 'reduce') return this.#sum(this.#open(owner), node, frame);
        return (Object.hasOwn(METHODS, name) ? METHODS[name]! : unproved(`calls ${name}()`))(
          this.#open(owner),
          opened(),
        );
      }
      called = this.#property(owner, name);
    } else called = this.#evaluate(callee, frame);
    // A function of the spec's may be given an outer object of which it needs only a part.
    return (called.call ?? unproved('calls a function that is not known'))(called.outer ? opened() : args());
  }

  /** `reduce((sum, item) => sum + ..., start)` over whole numbers gives the same in any order. */
  #sum(receiver: Abstract, { arguments: [reducer, start] }: CallExpression | NewExpression, frame: Frame): Abstract {
    const { variables } = frame.closure.source.syntax;
    const step = reducer && isFunction(reducer) && (reducer as FunctionNode);
    const body = step && unwrap(onlyResult(step));
    if (
      !step ||
      !body ||
      body.type !== 'BinaryExpression' ||
      body.operator !== '+' ||
      variables.get(body.left) !== variables.get(step.params[0]!) ||
      body.left.type !== 'Identifier'
    )
      return unproved('calls reduce() for something other than a sum');
    const term = this.#function({ ...step, body: body.right, expression: true } as AnyNode, frame).call!;
    const items = itemsOf(receiver);
    const terms = [term([POSITION, items, POSITION, receiver]), start ? this.#value(start, frame) : items];
    const item = variables.get(step.params[1]!);
    if (!start && (!item || variables.get(body.right) !== item)) unproved(BY_ORDER);
    return terms.some((each) => number(this.#open(each)).fraction) ? unproved('adds up fractions') : {};
  }

  #run(node: AnyNode | null | undefined, frame: Frame): void {
    if (!node) return;
    switch (node.type) {
      case 'BlockStatement':
        for (const each of node.body)
          if (each.type === 'FunctionDeclaration') this.#bind(each.id, this.#function(each, frame), frame);
        for (const each of node.body) this.#run(each, frame);
        return;
      case 'VariableDeclaration':
        if (node.kind === 'var') break;
        for (const { id, init } of node.declarations) this.#bind(id, init ? this.#evaluate(init, frame) : {}, frame);
        return;
      case 'IfStatement':
        this.#value(node.test, frame);
        this.#run(node.consequent, frame);
        return this.#run(node.alternate, frame);
      case 'ReturnStatement': {
        // Which item ends a loop depends on the order, so each must end it alike.
        const literal = node.argument && unwrap(node.argument);
        if (frame.loop && (literal?.type !== 'Literal' || frame.loop.exits.add(literal.value).size > 1))
          unproved(BY_ORDER);
        return void frame.returned.push(node.argument ? this.#evaluate(node.argument, frame) : {});
      }
      case 'ForOfStatement':
        return this.#loop(node, frame);
      case 'ExpressionStatement':
        return this.#countOrEvaluate(node.expression, frame);
      case 'ContinueStatement':
      case 'EmptyStatement':
      case 'FunctionDeclaration':
        return;
    }
    unproved(`has a ${node.type}`);
  }

  #loop(node: ForOfStatement, frame: Frame): void {
    if (node.left.type !== 'VariableDeclaration' || node.left.kind === 'var') unproved('assigns to a variable');
    const outer = frame.loop;
    const items = itemsOf(this.#value(node.right, frame));
    frame.loop ??= { tallies: new Set(), exits: new Set() };
    // The second pass sees a tally that is read before it is counted.
    for (let pass = 0; pass < 2; pass++) {
      this.#bind(node.left.declarations[0]!.id, items, frame);
      this.#run(node.body, frame);
    }
    frame.loop = outer;
  }

  /** The one change that is allowed is to add a whole number to one of the function's own variables. */
  #countOrEvaluate(node: AnyNode, frame: Frame): void {
    const target =
      node.type === 'UpdateExpression' ? node.argument : node.type === 'AssignmentExpression' ? node.left : undefined;
    if (!target || isCounter(node)) return void this.#evaluate(node, frame);
    const variable = frame.closure.source.syntax.variables.get(target);
    const total = variable && frame.variables.get(variable);
    const isSum =
      node.type !== 'AssignmentExpression' ||
      (node.operator === '+=' && !number(this.#value(node.right, frame)).fraction);
    if (!total || total === POSITION || !isSum || number(this.#open(total)).fraction) unproved('assigns to a variable');
    frame.loop?.tallies.add(variable!);
  }
}

/** The expression that a function returns, if it does nothing else. */
function onlyResult({ body }: FunctionNode): AnyNode {
  if (body.type !== 'BlockStatement') return body;
  const [first, ...rest] = body.body.filter(
    (each) => each.type !== 'ExpressionStatement' || !isCounter(each.expression),
  );
  return first?.type === 'ReturnStatement' && rest.length === 0 && first.argument ? first.argument : body;
}

/** Why the test could not be proved to treat the ids alike, if it could not. `state` must cover all its arguments. */
export function whyUnproved(test: Func, state: Abstract, abstraction: Abstraction): string | undefined {
  try {
    if (abstraction.hasOddIds) unproved('may take an id for a number or a built-in name');
    new Interpreter(abstraction).lift(test).call!([state, state]);
    return undefined;
  } catch (error) {
    if (error instanceof Unproved) return error.message;
    throw error;
  }
}
