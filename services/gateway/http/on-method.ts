/** Lets a parameter's decorator say something of its whole route in the OpenAPI document. */
export function onMethod(decorator: MethodDecorator): ParameterDecorator {
  return (target, method) => {
    decorator(target, method!, Object.getOwnPropertyDescriptor(target, method!)!);
  };
}
