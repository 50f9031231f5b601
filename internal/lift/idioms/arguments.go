package idioms

import "strings"

// fewestArguments has, for the functions of V8's runtime, how many arguments the passes read. V8 always
// gives that many, and damaged bytecode need not.
var fewestArguments = func() map[string]int {
	fewest := map[string]int{}
	for count, names := range [...]string{
		1: `ToFastProperties ReThrow ToString ToName spread_iterable LoadLookupSlotForCall DeleteLookupSlot IsJSReceiver
			CopyDataPropertiesWithExcludedProperties CopyDataPropertiesWithExcludedPropertiesOnStack GetModuleNamespace
			DeclareGlobals DeclareGlobalsForInterpreter DeclareModuleExports GeneratorYieldResult LoadPrivateGetter LoadPrivateSetter`,
		2: `Call GetProperty reflect_construct InternalSetPrototype CopyDataProperties AppendElement DynamicImportCall
			AddDisposableValue AddAsyncDisposableValue CreateIterResultObject ResolvePromise SetFunctionName CreatePrivateAccessors
			AsyncFunctionResolve AsyncGeneratorResolve AsyncGeneratorYield AsyncGeneratorYieldWithAwait ResolvePossiblyDirectEval`,
		3: `reflect_apply LoadFromSuper LoadKeyedFromSuper SetProperty CreateDataProperty AddPrivateField DefineObjectOwnProperty
			SetKeyedProperty DefineGetterPropertyUnchecked DefineSetterPropertyUnchecked`,
		4: `StoreToSuper StoreKeyedToSuper StoreToSuper_Strict StoreToSuper_Sloppy StoreKeyedToSuper_Strict StoreKeyedToSuper_Sloppy
			DefineAccessorPropertyUnchecked`,
	} {
		for name := range strings.FieldsSeq(names) {
			fewest[name] = count
		}
	}
	return fewest
}()
