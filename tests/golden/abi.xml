<abi-corpus version='2.1' architecture='elf-amd-x86_64' soname='libtunewright_cache.so.1'>
  <elf-function-symbols>
    <elf-symbol name='tw_cache_attribute_name' version='TUNEWRIGHT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_cache_close' version='TUNEWRIGHT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_cache_kernel_name' version='TUNEWRIGHT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_cache_open' version='TUNEWRIGHT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_cache_open_memory' version='TUNEWRIGHT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_host_device_sized' version='TUNEWRIGHT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_kernel_close' version='TUNEWRIGHT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_kernel_open_sized' version='TUNEWRIGHT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_kernel_signature_sized' version='TUNEWRIGHT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_last_error' version='TUNEWRIGHT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_library_version' version='TUNEWRIGHT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_lookup_sized' version='TUNEWRIGHT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_match_name' version='TUNEWRIGHT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='c_api.cpp' language='LANG_C_plus_plus_14'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <class-decl name='tw_choice' size-in-bits='768' is-struct='yes' visibility='default' id='3a0b88c2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='header' type-id='e242ccb7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='match' type-id='e119f29f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='is_baseline' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='has_launch' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='grid' type-id='6f7eb9e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='block' type-id='6f7eb9e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='shared_bytes' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='best_ms' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='default_ms' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='tuned_on' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='code_hash' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='reason' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tw_device' size-in-bits='576' is-struct='yes' visibility='default' id='55bb9c2f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='header' type-id='e242ccb7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='multiprocessors' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='memory_bytes' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='architecture' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='attribute_names' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='attributes' type-id='9153f097' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='attribute_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tw_header' size-in-bits='128' is-struct='yes' visibility='default' id='a5760e84'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='magic' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='version' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tw_options' size-in-bits='448' is-struct='yes' visibility='default' id='363a5279'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='header' type-id='e242ccb7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='axes' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='axis_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='outputs' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='output_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='log_file' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tw_signature' size-in-bits='448' is-struct='yes' visibility='default' id='e19880c9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='header' type-id='e242ccb7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='backend' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='axes' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='axis_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='outputs' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='output_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tw_value' size-in-bits='128' is-struct='yes' visibility='default' id='9fce214e'>
      <member-type access='public'>
        <union-decl name='__anonymous_union__' size-in-bits='64' is-anonymous='yes' visibility='default' id='ac5ab595'>
          <data-member access='public'>
            <var-decl name='integer' type-id='9da381c4' visibility='default'/>
          </data-member>
          <data-member access='public'>
            <var-decl name='real' type-id='a0eb0f08' visibility='default'/>
          </data-member>
          <data-member access='public'>
            <var-decl name='name' type-id='80f4b756' visibility='default'/>
          </data-member>
        </union-decl>
      </member-type>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='type' type-id='690f9ba6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='as' type-id='ac5ab595' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='__uint32_t' type-id='f0981eeb' id='62f1140c'/>
    <typedef-decl name='__uint64_t' type-id='f0981eec' id='8910171f'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='size_t' type-id='f0981eec' id='b59d7dce'/>
    <typedef-decl name='tw_choice' type-id='3a0b88c2' id='a8796f25'/>
    <typedef-decl name='tw_device' type-id='55bb9c2f' id='5a742228'/>
    <typedef-decl name='tw_header' type-id='a5760e84' id='e242ccb7'/>
    <typedef-decl name='tw_match' type-id='3ff5601b' id='e119f29f'/>
    <typedef-decl name='tw_options' type-id='363a5279' id='57c24878'/>
    <typedef-decl name='tw_signature' type-id='e19880c9' id='e235c7bc'/>
    <typedef-decl name='tw_status' type-id='3ff5601b' id='d391e978'/>
    <typedef-decl name='tw_type' type-id='9da381c4' id='690f9ba6'/>
    <typedef-decl name='tw_value' type-id='9fce214e' id='144b2b97'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <array-type-def dimensions='1' type-id='8f92235e' size-in-bits='96' id='6f7eb9e8'>
      <subrange length='3' type-id='f0981eec' id='56f209d2'/>
    </array-type-def>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eeb'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eec'/>
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <qualified-type-def type-id='5a742228' const='yes' id='25809a58'/>
    <pointer-type-def type-id='25809a58' size-in-bits='64' id='7b732176'/>
    <qualified-type-def type-id='57c24878' const='yes' id='6d5ce108'/>
    <pointer-type-def type-id='6d5ce108' size-in-bits='64' id='4b366886'/>
    <qualified-type-def type-id='144b2b97' const='yes' id='28bec747'/>
    <pointer-type-def type-id='28bec747' size-in-bits='64' id='9153f097'/>
    <pointer-type-def type-id='a8796f25' size-in-bits='64' id='85cc0a60'/>
    <pointer-type-def type-id='5a742228' size-in-bits='64' id='87f7d847'/>
    <pointer-type-def type-id='e235c7bc' size-in-bits='64' id='2f7b34c1'/>
    <pointer-type-def type-id='144b2b97' size-in-bits='64' id='a852caa4'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='tw_last_error' mangled-name='tw_last_error' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tw_last_error@@TUNEWRIGHT_1'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tw_library_version' mangled-name='tw_library_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tw_library_version@@TUNEWRIGHT_1'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tw_match_name' mangled-name='tw_match_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tw_match_name@@TUNEWRIGHT_1'>
      <parameter type-id='e119f29f' name='match'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tw_cache_open' mangled-name='tw_cache_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tw_cache_open@@TUNEWRIGHT_1'>
      <parameter type-id='80f4b756' name='path'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_cache_open_memory' mangled-name='tw_cache_open_memory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tw_cache_open_memory@@TUNEWRIGHT_1'>
      <parameter type-id='eaa32e2f' name='bytes'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_cache_close' mangled-name='tw_cache_close' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tw_cache_close@@TUNEWRIGHT_1'>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tw_cache_kernel_name' mangled-name='tw_cache_kernel_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tw_cache_kernel_name@@TUNEWRIGHT_1'>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tw_cache_attribute_name' mangled-name='tw_cache_attribute_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tw_cache_attribute_name@@TUNEWRIGHT_1'>
      <parameter type-id='80f4b756' name='kernel'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='26a90f95' name='name'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='tw_host_device_sized' mangled-name='tw_host_device_sized' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tw_host_device_sized@@TUNEWRIGHT_1'>
      <parameter type-id='87f7d847' name='device'/>
      <parameter type-id='b59d7dce' name='device_size'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_kernel_open_sized' mangled-name='tw_kernel_open_sized' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tw_kernel_open_sized@@TUNEWRIGHT_1'>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='7b732176' name='device'/>
      <parameter type-id='b59d7dce' name='device_size'/>
      <parameter type-id='4b366886' name='options'/>
      <parameter type-id='b59d7dce' name='options_size'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_kernel_close' mangled-name='tw_kernel_close' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tw_kernel_close@@TUNEWRIGHT_1'>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tw_kernel_signature_sized' mangled-name='tw_kernel_signature_sized' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tw_kernel_signature_sized@@TUNEWRIGHT_1'>
      <parameter type-id='2f7b34c1' name='signature'/>
      <parameter type-id='b59d7dce' name='signature_size'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_lookup_sized' mangled-name='tw_lookup_sized' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tw_lookup_sized@@TUNEWRIGHT_1'>
      <parameter type-id='9153f097' name='workload'/>
      <parameter type-id='b59d7dce' name='axis_count'/>
      <parameter type-id='a852caa4' name='outputs'/>
      <parameter type-id='b59d7dce' name='output_count'/>
      <parameter type-id='85cc0a60' name='choice'/>
      <parameter type-id='b59d7dce' name='choice_size'/>
      <return type-id='d391e978'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
