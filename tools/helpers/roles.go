package main

import (
	"maps"
	"strings"

	h "github.com/jscls/jscls/internal/restore/transpiler/helper"
)

// roles says what the helpers of each tool do, by the names that they have in its output.
var roles = map[string]map[string]h.Role{
	"tsc": {
		"__awaiter": h.Awaiter, "__generator": h.StateMachine, "__values": h.Values, "__await": h.Await,
		"__asyncGenerator": h.AsyncGenerator, "__asyncDelegator": h.AsyncDelegate, "__asyncValues": h.AsyncIterator,
		"__extends": h.Extends, "__classPrivateFieldGet": h.PrivateGet, "__classPrivateFieldSet": h.PrivateSet,
		"__classPrivateFieldIn": h.PrivateIn, "__spreadArray": h.SpreadArray, "__read": h.Read, "__assign": h.Assign,
		"__rest": h.Rest, "__makeTemplateObject": h.TemplateObject, "__importDefault": h.ImportDefault,
		"__importStar": h.ImportStar, "__exportStar": h.ExportStar,
	},
	"Babel": {
		"_asyncToGenerator": h.AsyncToGenerator, "_regenerator": h.Regenerator, "_regeneratorKeys": h.Keys,
		"_regeneratorValues": h.Values, "_wrapAsyncGenerator": h.WrapAsyncGenerator, "_awaitAsyncGenerator": h.Await,
		"_asyncGeneratorDelegate": h.AsyncDelegate, "_asyncIterator": h.AsyncIterator, "_inherits": h.Extends,
		"_classCallCheck": h.ClassCallCheck, "_createClass": h.CreateClass, "_defineProperties": h.DefineMembers, "_callSuper": h.CallSuper,
		"_possibleConstructorReturn": h.ConstructorReturn, "_assertThisInitialized": h.AssertThis,
		"_wrapNativeSuper": h.WrapNativeSuper, "_getPrototypeOf": h.GetPrototypeOf, "_get": h.Get,
		"_superPropGet": h.SuperGet, "_defineProperty": h.DefineProperty, "_classPrivateFieldGet": h.MapGet,
		"_classPrivateFieldSet": h.MapSet, "_classPrivateFieldInitSpec": h.MapAdd, "_classPrivateMethodInitSpec": h.SetAdd,
		"_checkPrivateRedeclaration": h.CheckNew, "_assertClassBrand": h.AssertBrand, "_classPrivateGetter": h.BrandGet,
		"_classPrivateSetter": h.BrandSet, "_checkInRHS": h.CheckIn, "_slicedToArray": h.Read,
		"_toConsumableArray": h.ToArray, "_toArray": h.ToArray, "_arrayLikeToArray": h.CopyArray, "_construct": h.Construct,
		"_extends": h.Assign, "_objectSpread": h.ObjectSpread, "_objectWithoutProperties": h.Rest,
		"_objectWithoutPropertiesLoose": h.Rest, "_objectDestructuringEmpty": h.AssertObject,
		"_createForOfIteratorHelper": h.ForOf, "_taggedTemplateLiteral": h.TemplateObject, "_typeof": h.TypeOf,
		"_interopRequireDefault": h.ImportDefault, "_interopRequireWildcard": h.ImportStar,
	},
	"swc": {
		"_async_to_generator": h.AsyncToGenerator, "_ts_generator": h.StateMachine, "_ts_values": h.Values,
		"_wrap_async_generator": h.WrapAsyncGenerator, "_await_async_generator": h.Await,
		"_async_generator_delegate": h.AsyncDelegate, "_async_iterator": h.AsyncIterator, "_inherits": h.Extends,
		"_class_call_check": h.ClassCallCheck, "_create_class": h.CreateClass, "_defineProperties": h.DefineMembers, "_call_super": h.CallSuper,
		"_possible_constructor_return": h.ConstructorReturn, "_assert_this_initialized": h.AssertThis,
		"_wrap_native_super": h.WrapNativeSuper, "_get_prototype_of": h.GetPrototypeOf, "_get": h.Get,
		"_define_property": h.DefineProperty, "_class_private_field_get": h.DescriptorGet,
		"_class_private_field_set": h.DescriptorSet, "_class_private_field_update": h.DescriptorUpdate,
		"_class_private_field_init": h.MapAdd, "_class_private_method_init": h.SetAdd,
		"_check_private_redeclaration": h.CheckNew, "_class_private_method_get": h.MethodGet,
		"_class_static_private_field_spec_get": h.StaticGet, "_class_static_private_method_get": h.StaticMethod,
		"_class_static_private_field_spec_set": h.StaticSet, "_class_static_private_field_update": h.StaticUpdate,
		"_sliced_to_array": h.Read, "_to_consumable_array": h.ToArray, "_to_array": h.ToArray, "_construct": h.Construct,
		"_extends": h.Assign, "_object_spread": h.SpreadValues, "_object_spread_props": h.SpreadLiteral,
		"_object_without_properties": h.Rest, "_object_without_properties_loose": h.Rest,
		"_object_destructuring_empty": h.AssertObject, "_tagged_template_literal": h.TemplateObject, "_type_of": h.TypeOf,
		"_instanceof": h.InstanceOf, "_interop_require_default": h.ImportDefault, "_interop_require_wildcard": h.ImportStar,
		"_export": h.ExportAccessors, "_export_star": h.ExportStar,
	},
	"esbuild": {
		"__async": h.Async, "__asyncGenerator": h.AwaitingGenerator, "__await": h.Await, "__yieldStar": h.YieldStar,
		"__forAwait": h.AsyncIterator, "__superGet": h.SuperGetOf, "__publicField": h.PublicField,
		"__privateIn": h.PrivateIn, "__privateAdd": h.MapAdd, "__privateGet": h.MemberGet, "__privateSet": h.MemberSet,
		"__privateWrapper": h.MemberWrapper, "__privateMethod": h.MethodGet, "__spreadValues": h.SpreadValues,
		"__spreadProps": h.SpreadLiteral, "__objRest": h.Rest, "__pow": h.Power, "__toESM": h.ToESM,
		"__toCommonJS": h.ToCommonJS, "__export": h.ExportGetters, "__reExport": h.ReExport,
		"__defNormalProp": h.PublicField,
	},
}

// olderRoles is roles for the releases in releases/package.json.
func olderRoles(tool string) map[string]h.Role {
	older := maps.Clone(roles[tool])
	switch tool {
	case "tsc":
		older["__spread"], older["__spreadArrays"] = h.SpreadAll, h.SpreadAll
	case "Babel": // whose helpers for private members had the same names and other arguments
		maps.DeleteFunc(older, func(name string, _ h.Role) bool { return strings.Contains(name, "Private") })
		older["_regeneratorRuntime"], older["_createSuper"] = h.OldRegenerator, h.CreateSuper
	}
	return older
}
